// One `--sweep`: a name, and the values that it takes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace arche {

struct SweepAxis {
  std::string name;
  std::vector<std::string> values;  // each as `--set` takes it
};

// `name=5,7,9` or `name=5..9:0.5`, whose ends both count; the two may be mixed. Throws a Refusal.
SweepAxis readSweepAxis(std::string_view text);

}  // namespace arche
