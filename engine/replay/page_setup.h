// What a page carries beside its Program: the run to show, how to open, and the test cases that it can run. archec
// writes it and the page reads it, and both sides are here so that they cannot drift apart.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/drive/core/run_spec.h"
#include "engine/program/test_case.h"

namespace arche {

struct PageSetup {
  RunSpec spec;
  std::vector<std::string> plots;  // the names that a page starts with; none leaves the choice to it
  bool autoplay = false;           // a page starts playing by itself
  ParamUses paramUses;
  std::vector<TestCase> cases;
  std::string caseInputs;  // saved inputs that come on top of each case's lines, if there are any
  std::string outcome;     // of the case that `spec` is a recording of: see views/experiment_view.h
  std::string world;       // for MuJoCo, which reads it from an element of its own: see tools/host/world.h
};

// Holds no `<`, so it is safe inside a script element.
std::string writeSetup(const Program& program, const PageSetup& setup);
PageSetup readSetup(const std::shared_ptr<const Program>& program, std::string_view json);

}  // namespace arche
