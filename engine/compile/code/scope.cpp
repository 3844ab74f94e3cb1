// Each local remembers the one that it hides, so that leaving a block restores the outer names without a search.
#include "engine/compile/code/scope.h"

#include <utility>

namespace arche {

void LocalStack::add(Local local) {
  Index& innermost = innermost_.try_emplace(local.name, kNone).first->second;
  hidden_.push_back(std::exchange(innermost, sizeOf(locals_)));
  locals_.push_back(std::move(local));
}

void LocalStack::truncate(std::size_t count) {
  for (; locals_.size() > count; locals_.pop_back(), hidden_.pop_back())
    innermost_[locals_.back().name] = hidden_.back();
}

const Local* LocalStack::find(std::string_view name) const {
  const auto found = innermost_.find(name);
  return found == innermost_.end() || found->second == kNone ? nullptr : &locals_[found->second];
}

}  // namespace arche
