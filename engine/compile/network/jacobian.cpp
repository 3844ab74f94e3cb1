// Differentiates the graph symbolically, so that Newton's method has exact slopes, and orders the columns to keep the
// factors sparse.
#include "engine/compile/network/jacobian.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <unordered_map>

namespace arche {
namespace {

// A value that depends on more unknowns than this gets a row and a column of its own, or a long chain of resistors
// would make the matrix dense.
constexpr std::size_t kLongestRow = 32;

using Gradients = std::unordered_map<Node, Jacobian::Row>;

Jacobian::Row gradientOfSum(Graph& graph, Node node, Gradients& gradients) {
  std::map<Index, std::vector<Term>> byColumn;
  for (const Term& term : graph[node].terms) {
    for (const auto& [column, slope] : gradients[term.at]) byColumn[column].push_back({slope, term.factor});
  }
  Jacobian::Row gradient;
  for (const auto& [column, terms] : byColumn) gradient[column] = graph.compact(graph.sum(terms));
  return gradient;
}

Jacobian::Row gradientOfFormula(Graph& graph, Node node, Gradients& gradients) {
  Jacobian::Row gradient;
  graph.forEachOperand(node,
                       [&](Node operand) { gradient.insert(gradients[operand].begin(), gradients[operand].end()); });
  for (auto& entry : gradient) {
    entry.second = graph.differentiate(node, [&](Node operand) {
      const auto found = gradients[operand].find(entry.first);
      return found == gradients[operand].end() ? Graph::kZero : found->second;
    });
  }
  return gradient;
}

}  // namespace

Jacobian jacobianOf(Graph& graph, const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                    const std::function<bool(Node)>& varies) {
  Jacobian jacobian{std::vector<Jacobian::Row>(residuals.size()), sizeOf(unknowns)};
  Gradients gradients;
  for (Index column = 0; column < unknowns.size(); ++column) gradients[unknowns[column]] = {{column, Graph::kOne}};
  for (const Node node : graph.cone(residuals, varies)) {
    if (graph.isLeaf(node)) continue;
    Jacobian::Row gradient =
        (graph[node].kind == NodeKind::Sum ? gradientOfSum : gradientOfFormula)(graph, node, gradients);
    std::erase_if(gradient, [](const auto& entry) { return entry.second == Graph::kZero; });
    if (gradient.size() > kLongestRow) {
      gradient[jacobian.columnCount] = graph.constant(-1);
      jacobian.rows.push_back(std::move(gradient));
      gradient = {{jacobian.columnCount++, Graph::kOne}};
    }
    gradients[node] = std::move(gradient);
  }
  for (Index row = 0; row < residuals.size(); ++row) jacobian.rows[row] = gradients[residuals[row]];
  return jacobian;
}

std::vector<Index> sparseOrder(const Jacobian& jacobian, const std::vector<bool>& goFirst, bool interleaves) {
  std::vector<std::vector<Index>> neighbours(jacobian.rows.size());  // each in order
  for (Index row = 0; row < jacobian.rows.size(); ++row) {
    for (const auto& entry : jacobian.rows[row]) {
      if (entry.first == row) continue;
      neighbours[row].push_back(entry.first);
      neighbours[entry.first].push_back(row);
    }
  }
  std::vector<Index> lastChanged(jacobian.rows.size());
  const auto rankOf = [&](Index row) {
    return std::tuple(row >= goFirst.size() || !goFirst[row], neighbours[row].size(), lastChanged[row], row);
  };
  std::set<std::tuple<bool, std::size_t, Index, Index>> open;
  for (Index row = 0; row < neighbours.size(); ++row) {
    std::ranges::sort(neighbours[row]);
    neighbours[row].erase(std::unique(neighbours[row].begin(), neighbours[row].end()), neighbours[row].end());
    open.insert(rankOf(row));
  }
  std::vector<Index> order;
  std::vector<Index> joined;
  while (!open.empty()) {
    const Index row = order.emplace_back(std::get<3>(open.extract(open.begin()).value()));
    // What is left by then is nearly dense in any order.
    constexpr std::size_t kMostTracked = 200;
    if (neighbours[row].size() > kMostTracked) continue;
    for (const Index other : neighbours[row]) {
      if (neighbours[other].size() > 10 * kMostTracked || open.erase(rankOf(other)) == 0) continue;
      joined.clear();
      std::ranges::set_union(neighbours[other], neighbours[row], std::back_inserter(joined));
      std::erase_if(joined, [&](Index any) { return any == other || any == row; });
      neighbours[other].swap(joined);
      if (interleaves) lastChanged[other] = sizeOf(order);
      open.insert(rankOf(other));
    }
  }
  return order;
}

}  // namespace arche
