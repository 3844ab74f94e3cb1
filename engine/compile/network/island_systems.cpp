// The systems of an island that Newton's method solves, each with the code for its residuals and its Jacobian.
#include <algorithm>
#include <numeric>
#include <set>

#include "engine/compile/network/island_writer.h"

namespace arche {
namespace {

constexpr unsigned kMoving = kOnUnknowns | kOnTime;

// The rows that a Jacobian has added come first, each taking its own column. The rest follow as they are listed.
std::vector<Index> listedOrder(const Jacobian& jacobian, Index listed) {
  std::vector<Index> order(jacobian.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + listed, order.end());
  return order;
}

// A constraint on speeds has positions in it too, which the constraint on positions has settled already.
double readinessToDepend(const Equations& equations, Index index) {
  double weight = equations.unknowns[index].isUnderDer ? 1 : 100;
  for (; index != kNone; index = equations.unknowns[index].derivative) weight *= 1e-6;
  return weight;
}

}  // namespace

// The system's own code works out the nodes that `isOwn`. The others that it reads are added to `needed`.
EquationSystem IslandWriter::systemFor(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                                       const Jacobian& jacobian, const NodeTest& isOwn, std::vector<Node>& needed) {
  // Lay the Jacobian out by rows. If no entry depends on the system's own nodes, the system is linear.
  EquationSystem system{.columnCount = jacobian.columnCount, .rowStarts = {0}};
  for (const Node unknown : unknowns) system.unknowns.push_back(at(unknown));
  for (const Node residual : residuals) system.residuals.push_back(at(residual));
  std::vector<Node> entries;
  for (const Jacobian::Row& row : jacobian.rows) {
    for (const auto& [column, slope] : row) {
      system.columns.push_back(column);
      system.entries.push_back(at(slope));
      entries.push_back(slope);
    }
    system.rowStarts.push_back(sizeOf(entries));
  }
  system.isLinear = std::ranges::none_of(entries, isOwn);

  // The Jacobian's code runs after the residuals', so it leaves out the nodes that they share.
  const auto isOwnElseNeeded = [&](Node node) {
    if (!isOwn(node)) needed.push_back(node);
    return isOwn(node);
  };
  const std::vector<Node> own = graph_.cone(residuals, isOwnElseNeeded);
  system.residualCode = stepsFor(own);
  system.jacobianCode = stepsFor(
      graph_.cone(entries, [&](Node node) { return !std::ranges::binary_search(own, node) && isOwnElseNeeded(node); }));
  for (const Node node : own) {
    if (graph_[node].formula == Formula::Exp) system.exponents.push_back(at(graph_[node].a));
  }
  return system;
}

std::vector<Node> IslandWriter::nodesOf(const std::vector<Index>& unknowns) {
  std::vector<Node> nodes;
  nodes.reserve(unknowns.size());
  for (const Index unknown : unknowns) nodes.push_back(graph_.unknown(unknown));
  return nodes;
}

void IslandWriter::writeLoop(Index loop, std::vector<Node>& needed) {
  Loop& which = equations_.loops[loop];
  const auto isOwn = [&](Node node) { return levelOf(node) == loop + 1; };
  const std::vector<Node> unknowns = nodesOf(which.unknowns);
  const Jacobian jacobian = jacobianOf(graph_, which.residuals, unknowns, isOwn);
  loopNumbers_[loop] = sizeOf(island_->loops);
  EquationSystem& system = island_->loops.emplace_back(systemFor(which.residuals, unknowns, jacobian, isOwn, needed));
  system.rowOrder = sparseOrder(jacobian);
  system.parts = which.parts;
  which.isLinear = system.isLinear;
  island_->mayHaveBumps = island_->mayHaveBumps || !system.isLinear;
}

// A system that works out all it needs, but for what depends on nothing that is `moving`.
EquationSystem IslandWriter::selfContained(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                                           const Jacobian& jacobian, unsigned moving) {
  std::vector<Node> needed;
  EquationSystem system =
      systemFor(residuals, unknowns, jacobian, [&](Node node) { return graph_.dependsOn(node, moving); }, needed);
  claim(needed);
  std::set<Index> parts;
  for (const Node unknown : unknowns) {
    if (graph_[unknown].kind == NodeKind::Unknown) parts.insert(equations_.unknowns[graph_[unknown].a].part);
  }
  system.parts.assign(parts.begin(), parts.end());
  return system;
}

void IslandWriter::writeDrifts(EquationSystem& system, const std::vector<Node>& residuals) {
  if (!island_->variesInTime) return;
  std::vector<Node> drifts;
  for (const Node residual : std::span(residuals).subspan(island_->stateCount)) {
    drifts.push_back(equations_.differentiate(residual, Equations::Through::TimeAlone));
    system.drifts.push_back(at(drifts.back()));
  }
  system.driftCode = stepsFor(graph_.cone(drifts, [](Node /*any*/) { return true; }));
}

void IslandWriter::writeWhole() {
  std::vector<Node> unknowns = states_;
  std::vector<Node> residuals = rates_;
  // A loop's rows go first, so that where they repeat each other they cancel exactly. That fills in the rows of the
  // states round the loop, which a large loop is spared unless it has switches.
  constexpr std::size_t kLargestFirst = 100;
  std::vector<bool> goFirst(states_.size());
  for (const Index number : plan_->loops) {
    const Loop& loop = equations_.loops[number];
    for (const Node unknown : nodesOf(loop.unknowns)) unknowns.push_back(unknown);
    residuals.insert(residuals.end(), loop.residuals.begin(), loop.residuals.end());
    const bool hasSwitches =
        std::ranges::any_of(loop.residuals, [this](Node node) { return graph_.dependsOn(node, kOnConditions); });
    goFirst.resize(unknowns.size(), hasSwitches || loop.unknowns.size() <= kLargestFirst);
  }
  Jacobian jacobian =
      jacobianOf(graph_, residuals, unknowns, [this](Node node) { return graph_.dependsOn(node, kOnUnknowns); });
  for (Index state = 0; state < states_.size(); ++state) jacobian.rows[state].try_emplace(state, Graph::kZero);
  island_->whole = selfContained(residuals, unknowns, jacobian, kMoving);
  island_->whole.rowOrder = sparseOrder(jacobian, goFirst, plan_->loops.empty());
  writeDrifts(island_->whole, residuals);
  writeSliding(std::move(residuals), std::move(unknowns), std::move(goFirst));
}

// It must make something jump, and its argument must be able to answer.
bool IslandWriter::canSlide(Index condition) {
  const ConditionInfo& info = equations_.conditions[condition];
  if (!info.asksAbove && !info.asksBelow && info.kind != ConditionKind::Floor) return false;
  const Node argument = equations_.resolved(info.argument);
  const auto readsConditions = [this](Node node) { return graph_.dependsOn(node, kOnConditions); };
  return graph_.dependsOn(argument, kOnUnknowns) ||
         std::ranges::binary_search(graph_.cone({&argument, 1}, readsConditions), graph_.condition(condition));
}

// While a condition slides, its cell is an unknown and its equation keeps the argument at the edge. Otherwise its row
// and its column say only that the cell stays as it is.
void IslandWriter::writeSliding(std::vector<Node> residuals, std::vector<Node> unknowns, std::vector<bool> goFirst) {
  const Index first = sizeOf(unknowns);
  std::vector<Node> slides;
  for (Index i = 0; i < plan_->conditions.size(); ++i) {
    const Index number = plan_->conditions[i];
    if (!canSlide(number)) continue;
    island_->conditions[i].column = sizeOf(unknowns);
    unknowns.push_back(graph_.condition(number));
    slides.push_back(graph_.condition(number, Condition::kSlides));
    const Node argument = equations_.resolved(equations_.conditions[number].argument);
    const Node distance = graph_.subtract(argument, graph_.condition(number, Condition::kEdge));
    residuals.push_back(graph_.apply(Formula::Select, slides.back(), distance, Graph::kZero));
  }
  if (slides.empty()) return;

  const auto varies = [this](Node node) { return graph_.dependsOn(node, kOnUnknowns | kOnConditions); };
  Jacobian jacobian = jacobianOf(graph_, residuals, unknowns, varies);
  for (Index row = 0; row < jacobian.rows.size(); ++row) {
    if (row < states_.size() || (row >= first && row < unknowns.size()))
      jacobian.rows[row].try_emplace(row, Graph::kZero);
    for (auto& [column, slope] : jacobian.rows[row]) {
      if (column < first || column >= unknowns.size()) continue;
      slope = graph_.apply(Formula::Select, slides[column - first], slope, column == row ? Graph::kOne : Graph::kZero);
    }
  }
  goFirst.resize(unknowns.size(), true);
  island_->sliding = selfContained(residuals, unknowns, jacobian, kMoving | kOnConditions);
  island_->sliding.isLinear = false;
  island_->sliding.rowOrder = sparseOrder(jacobian, goFirst);
  writeDrifts(island_->sliding, residuals);
}

void IslandWriter::writeConstraints() {
  std::vector<Equation> projected;
  for (const Index index : plan_->constraints) {
    if (equations_.list[index].isProjected) projected.push_back(equations_.list[index]);
  }
  if (projected.empty()) return;
  std::ranges::stable_sort(projected, std::greater(), &Equation::timesDifferentiated);
  std::vector<Node> residuals;
  std::set<Index> involved;
  for (const Equation& equation : projected) {
    residuals.push_back(equations_.resolved(equation.residual));
    for (const Index unknown : graph_.unknownsIn(residuals.back())) involved.insert(unknown);
  }
  const std::vector<Node> unknowns = nodesOf({involved.begin(), involved.end()});
  const Jacobian jacobian =
      jacobianOf(graph_, residuals, unknowns, [this](Node node) { return graph_.dependsOn(node, kOnUnknowns); });
  EquationSystem& system = island_->constraints = selfContained(residuals, unknowns, jacobian, kMoving);
  system.isLinear = false;
  system.rowOrder = listedOrder(jacobian, sizeOf(residuals));
  for (const Index unknown : involved) island_->constraintWeights.push_back(readinessToDepend(equations_, unknown));
  island_->constraintWeights.resize(jacobian.columnCount, 1);
}

EquationSystem IslandWriter::extraSystem(const std::vector<Node>& residuals, const std::vector<Node>& unknowns) {
  const Jacobian jacobian =
      jacobianOf(graph_, residuals, unknowns, [this](Node node) { return graph_.dependsOn(node, kOnUnknowns); });
  std::vector<Node> unused;
  EquationSystem system = systemFor(residuals, unknowns, jacobian, [](Node /*any*/) { return true; }, unused);
  system.rowOrder = listedOrder(jacobian, sizeOf(residuals));
  system.isLinear = false;
  island_->start.resize(valueCount_);
  return system;
}

}  // namespace arche
