// The derivatives of residuals by their unknowns, as a sparse matrix of graph nodes.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/compile/network/graph.h"

namespace arche {

struct Jacobian {
  using Row = std::map<Index, Node>;  // by column

  std::vector<Row> rows;
  Index columnCount = 0;
};

// `varies` says which nodes can depend on the unknowns.
Jacobian jacobianOf(Graph& graph, const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                    const std::function<bool(Node)>& varies);

// An order for the rows of a square matrix in which its factors stay sparse: the least connected first.
// Those that `goFirst` marks come before all others. If it `interleaves`, of two rows that are equally good the one
// that has waited longer comes first. A chain is then taken from both ends, and the processor can overlap the two.
std::vector<Index> sparseOrder(const Jacobian& jacobian, const std::vector<bool>& goFirst = {},
                               bool interleaves = false);

}  // namespace arche
