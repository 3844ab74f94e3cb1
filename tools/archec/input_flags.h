// The values of flags that give times and inputs.
#pragma once

#include <string>
#include <vector>

#include "engine/base/text.h"
#include "engine/run/input.h"
#include "tools/archec/options.h"

namespace arche {

// Runs `work`, and puts `subject` before the text of any Refusal from it.
template <typename Work>
auto naming(std::string_view subject, Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw Refusal(concat(subject, ": ", refusal.what()));
  }
}

// A duration that fits in a run.
Time readRunTime(const std::string& text);
// The same, but not 0.
Time readPeriod(const std::string& text);
std::uint64_t readSeed(const std::string& text);

// Those of --inputs, --send and --push, in order of time.
std::vector<Input> gatherInputs(const Program& program, const SimOptions& options);
void warnOfLateInput(const std::vector<Input>& inputs, Time end, const SimOptions& options);

}  // namespace arche
