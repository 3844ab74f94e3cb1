// What decides a run, beside its Program, and the form in which a page carries that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/input.h"

namespace arche {

struct RunSetup {
  std::uint64_t seed = 1;
  Time end = 0;
  std::vector<Input> inputs;       // in order of time
  bool isRecording = false;        // the inputs came from a plant or a test case, and the run takes no others
  std::vector<Index> standIns;     // the parts that a plant stood in for
  std::vector<std::string> plots;  // the names that a page starts with; none leaves the choice to it
  bool autoplay = false;           // a page starts playing by itself
};

// Holds no `<`, so it is safe inside a script element.
std::string writeSetup(const Program& program, const RunSetup& setup);
RunSetup readSetup(const Program& program, std::string_view json);

// The list that `readInputs` reads, which holds only what was sent and pushed.
void appendInputsJson(std::string& out, const Program& program, const std::vector<Input>& inputs);

}  // namespace arche
