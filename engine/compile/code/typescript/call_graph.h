// Following calls, in either direction.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "engine/base/basics.h"

namespace arche::typescript {

// The functions in `open`, and all that `next` leads to from them. It is asked about each once.
inline std::set<Index> spread(std::vector<Index> open, const std::function<std::vector<Index>(Index)>& next) {
  std::set<Index> reached;
  while (!open.empty()) {
    const Index function = open.back();
    open.pop_back();
    if (!reached.insert(function).second) continue;
    const std::vector<Index> more = next(function);
    open.insert(open.end(), more.begin(), more.end());
  }
  return reached;
}

}  // namespace arche::typescript
