// Gives each value a local. A browser's first compiler takes stack and time for every local, so they are reused.
#pragma once

#include <vector>

#include "engine/vm/codegen/graph.h"

namespace arche::codegen::wasm {

struct Locals {
  std::vector<Index> ofNodes;
  std::vector<Kind> kinds;  // of each local, the arguments first
};

Locals assignLocals(const Graph& graph);

}  // namespace arche::codegen::wasm
