// Turns a graph into code that this processor runs. Each build links one folder of vm/back_ends.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/vm/codegen/graph.h"
#include "engine/vm/routine.h"

namespace arche::codegen {

struct BackEndTraits {
  Index visitsUntilHot = kNone;  // kNone where nothing can be compiled
  Index lanes = 1;               // the floats in a vector
};

const BackEndTraits& backEndTraits();

// Empty when it cannot.
std::vector<std::uint8_t> assemble(const Graph& graph);

// Null when the system will not run the code. `unload` is given the same size.
vm::Routine load(std::span<const std::uint8_t> code);
void unload(vm::Routine routine, std::size_t size);

}  // namespace arche::codegen
