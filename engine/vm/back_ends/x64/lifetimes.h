// When each value of a graph must be kept. A node reads at twice its number, and writes just after that.
#pragma once

#include <vector>

#include "engine/vm/codegen/graph.h"

namespace arche::codegen::x64 {

constexpr Index readingOf(NodeId id) { return 2 * id; }
constexpr Index writingOf(NodeId id) { return 2 * id + 1; }

struct LiveRange {
  Index begin = 0;
  Index end = 0;
};

// In order. There are gaps where the code lies on no way to a use.
using Lifetime = std::vector<LiveRange>;

// Beside the nodes. A constant has none.
std::vector<Lifetime> findLifetimes(const Graph& graph);

}  // namespace arche::codegen::x64
