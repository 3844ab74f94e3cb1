// What a page carries beside its Program: the run to show, and how to open. archec writes it and the page reads it, and
// both sides are here so that they cannot drift apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/drive/core/run_spec.h"

namespace arche {

struct PageSetup {
  RunSpec spec;
  std::vector<std::string> plots;  // the names that a page starts with; none leaves the choice to it
  bool autoplay = false;           // a page starts playing by itself
};

// Holds no `<`, so it is safe inside a script element.
std::string writeSetup(const Program& program, const PageSetup& setup);
PageSetup readSetup(const Program& program, std::string_view json);

}  // namespace arche
