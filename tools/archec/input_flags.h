// Turns --inputs, --send and --push into inputs. They name things of the model, so they are read after it has compiled.
#pragma once

#include <vector>

#include "engine/program/input.h"
#include "tools/archec/options.h"

namespace arche {

// Those of --inputs, --send and --push, in order of time.
std::vector<Input> gatherInputs(const Program& program, const SimOptions& options);
void warnOfLateInput(const std::vector<Input>& inputs, Time end, const SimOptions& options);

}  // namespace arche
