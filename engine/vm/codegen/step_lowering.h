// A network's straight-line code as graphs. A routine is given the island's values, and a list of the numbers that it
// needs. So networks that differ only in their params come to the same code.
#pragma once

#include <span>
#include <vector>

#include "engine/vm/codegen/graph.h"
#include "engine/vm/network/steps.h"

namespace arche::codegen {

// Adds to `numbers`. The routine takes those from the first that it has added on.
Graph lowerSteps(const Program& program, const Island& island, std::span<const Step> steps, std::vector<Slot>& numbers);

}  // namespace arche::codegen
