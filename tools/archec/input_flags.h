// Turns --inputs, --send and --push into inputs. They name things of the model, so they are read after it has compiled.
#pragma once

#include <vector>

#include "engine/program/saved_inputs.h"
#include "tools/archec/options.h"

namespace arche {

// Those of --inputs, --send and --push, in order of time.
SavedInputs gatherInputs(const Program& program, const SimOptions& options);
// Those, and the plant of --plant. The options must outlive the result.
Surroundings surroundingsOf(const SimOptions& options);
// That of --seed, else that of saved inputs, else the model's.
std::uint64_t seedOf(const Program& program, const SimOptions& options, const SavedInputs& given);
void warnOfLateInput(const std::vector<Input>& inputs, Time end, const SimOptions& options);

}  // namespace arche
