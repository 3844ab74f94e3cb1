// Turns the solved graph into the Network's straight-line code. Each node is worked out as seldom as it can be: once
// for each change of the inputs, at each stage, once a step, or only for a reader.
#include <algorithm>
#include <numeric>

#include "engine/compile/network/equations.h"
#include "engine/compile/network/jacobian.h"

namespace arche {
namespace {

class NetworkWriter {
 public:
  NetworkWriter(Assembly& assembly, Equations& equations)
      : network_(assembly.program.network),
        equations_(equations),
        graph_(equations.graph),
        blame_(assembly, equations) {}

  void write() {
    placeStates();
    placeInputs();
    network_.loops.resize(equations_.loops.size());
    isLoopWritten_.resize(equations_.loops.size());
    network_.rateCode = codeFor(rates_);
    for (const Node rate : rates_) network_.rates.push_back(at(rate));
    writeWhole();
    writeConstraints();
    writeChecks();
    network_.heldCode = stepsFor(sorted(held_));
    network_.steppedCount = valueCount_;
    writeOutputs();
    setFirstValues();
  }

 private:
  Node valueOf(Index unknown) {
    const Node value = equations_.unknowns[unknown].value;
    return value == kNone ? graph_.unknown(unknown) : value;
  }

  Index at(Node node) {
    if (graph_[node].kind == NodeKind::Kept) return at(graph_[node].a);
    places_.resize(graph_.size(), kNone);
    if (places_[node] == kNone) places_[node] = valueCount_++;
    return places_[node];
  }

  // 0, or 1 more than the number of the last loop that the node depends on.
  Index levelOf(Node node) {
    for (Node next = sizeOf(levels_); next <= node; ++next) {
      Index level = graph_[next].kind == NodeKind::Unknown ? equations_.unknowns[graph_[next].a].loop + 1 : 0;
      for (const Node operand : graph_.operandsOf(next)) level = std::max(level, levels_[operand]);
      levels_.push_back(level);
    }
    return levels_[node];
  }

  static std::vector<Node> sorted(std::vector<Node> nodes) {
    std::ranges::sort(nodes);
    return nodes;
  }

  void placeStates() {
    for (Index unknown = 0; unknown < equations_.unknowns.size(); ++unknown) {
      const Unknown& state = equations_.unknowns[unknown];
      if (!state.isState()) continue;
      states_.push_back(graph_.unknown(unknown));
      rates_.push_back(valueOf(state.derivative));
      network_.checked.push_back({at(states_.back()), state.part, blame_.nameOf(unknown)});
    }
    network_.stateCount = sizeOf(states_);
    at(Graph::kOne);
    network_.timeAt = at(Graph::kTime);
    // Where each rate is a value of its own, they now stand in a row, which the stepper reads in place.
    for (const Node rate : rates_) at(rate);
  }

  void placeInputs() {
    std::vector<Index> highestOrders(equations_.inputs.size());
    for (Node node = 0; node < graph_.size(); ++node) {
      if (graph_[node].kind == NodeKind::Input)
        highestOrders[graph_[node].a] = std::max(highestOrders[graph_[node].a], graph_[node].b);
    }
    for (Index i = 0; i < equations_.inputs.size(); ++i) {
      const InputInfo& info = equations_.inputs[i];
      NetworkInput& input = network_.inputs.emplace_back(NetworkInput{info.slot, info.type});
      for (Index order = 0; order <= highestOrders[i]; ++order)
        input.at.push_back(at(graph_.input(i, order, info.variesInTime)));
      network_.checked.push_back({input.at[0], info.part, info.name});
      network_.hasJumps = network_.hasJumps || (highestOrders[i] > 0 && !info.variesInTime);
    }
  }

  Step stepFor(Node node) {
    const NodeData& data = graph_[node];
    if (data.kind == NodeKind::Formula) {
      const auto operand = [this](Node which) { return which == kNone ? 0 : at(which); };
      return {data.formula, at(node), operand(data.a), operand(data.b), operand(data.c)};
    }
    const Index count = sizeOf(data.terms);
    const bool isShort = count <= static_cast<Index>(Formula::Sum4);
    const Step step{isShort ? static_cast<Formula>(count) : Formula::Sum, at(node), sizeOf(network_.terms), count};
    for (const Term& term : data.terms) network_.terms.push_back({at(term.at), term.factor});
    return step;
  }

  Steps stepsFor(const std::vector<Node>& nodes) {
    Steps steps;
    for (const Node node : nodes) {
      if (!graph_.isLeaf(node) && graph_[node].kind != NodeKind::Kept) steps.push_back(stepFor(node));
    }
    return steps;
  }

  // Gives the nodes of these roots that no earlier code works out, and sets the held ones aside.
  std::vector<Node> claim(const std::vector<Node>& roots) {
    isClaimed_.resize(graph_.size());
    std::vector<Node> fresh = graph_.cone(roots, [this](Node node) { return !isClaimed_[node]; });
    for (const Node node : fresh) {
      isClaimed_[node] = true;
      if (graph_.isHeld(node)) held_.push_back(node);
      network_.variesInTime = network_.variesInTime || (graph_[node].dependence & kOnTime) != 0;
    }
    std::erase_if(fresh, [this](Node node) { return graph_.isHeld(node); });
    return fresh;
  }

  // With a Solve step for each loop that they need.
  Steps codeFor(std::vector<Node> roots) {
    // Gather the nodes by the last loop that they wait for. Writing a loop may ask for more nodes, so this repeats.
    std::map<Index, std::vector<Node>> byLevel;
    std::set<Index> solvedLevels;
    while (!roots.empty()) {
      const std::vector<Node> fresh = claim(roots);
      roots.clear();
      for (const Node node : fresh) {
        const Index level = levelOf(node);
        byLevel[level].push_back(node);
        if (level == 0 || isLoopWritten_[level - 1]) continue;
        isLoopWritten_[level - 1] = true;
        solvedLevels.insert(level);
        writeLoop(level, roots);
      }
    }
    // Each level's nodes follow the solving of its loop.
    Steps code;
    for (const auto& [level, nodes] : byLevel) {
      if (solvedLevels.contains(level)) code.push_back({.formula = Formula::Solve, .a = level - 1});
      const Steps steps = stepsFor(sorted(nodes));
      code.insert(code.end(), steps.begin(), steps.end());
    }
    return code;
  }

  // The system's own code works out the nodes that `isOwn`. The others that it reads are added to `needed`.
  EquationSystem systemFor(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                           const Jacobian& jacobian, const std::function<bool(Node)>& isOwn,
                           std::vector<Node>& needed) {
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
    system.jacobianCode = stepsFor(graph_.cone(
        entries, [&](Node node) { return !std::ranges::binary_search(own, node) && isOwnElseNeeded(node); }));
    for (const Node node : own) {
      if (graph_[node].formula == Formula::Exp) system.exponents.push_back(at(graph_[node].a));
    }
    return system;
  }

  std::vector<Node> nodesOf(const std::vector<Index>& unknowns) {
    std::vector<Node> nodes;
    nodes.reserve(unknowns.size());
    for (const Index unknown : unknowns) nodes.push_back(graph_.unknown(unknown));
    return nodes;
  }

  void writeLoop(Index level, std::vector<Node>& needed) {
    const Loop& loop = equations_.loops[level - 1];
    const auto isOwn = [&](Node node) { return levelOf(node) == level; };
    const std::vector<Node> unknowns = nodesOf(loop.unknowns);
    const Jacobian jacobian = jacobianOf(graph_, loop.residuals, unknowns, isOwn);
    EquationSystem& system = network_.loops[level - 1] = systemFor(loop.residuals, unknowns, jacobian, isOwn, needed);
    system.rowOrder = sparseOrder(jacobian);
    system.parts = loop.parts;
  }

  // A system that works out all it needs from the states, but for what is held.
  EquationSystem selfContained(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                               const Jacobian& jacobian) {
    std::vector<Node> needed;
    EquationSystem system =
        systemFor(residuals, unknowns, jacobian, [this](Node node) { return !graph_.isHeld(node); }, needed);
    claim(needed);
    std::set<Index> parts;
    for (const Node unknown : unknowns) parts.insert(equations_.unknowns[graph_[unknown].a].part);
    system.parts.assign(parts.begin(), parts.end());
    return system;
  }

  [[nodiscard]] std::function<bool(Node)> dependsOnUnknowns() const {
    return [this](Node node) { return (graph_[node].dependence & kOnUnknowns) != 0; };
  }

  void writeWhole() {
    std::vector<Node> unknowns = states_;
    std::vector<Node> residuals = rates_;
    for (Index i = 0; i < equations_.loops.size(); ++i) {
      if (!isLoopWritten_[i]) continue;
      const Loop& loop = equations_.loops[i];
      for (const Node unknown : nodesOf(loop.unknowns)) unknowns.push_back(unknown);
      residuals.insert(residuals.end(), loop.residuals.begin(), loop.residuals.end());
    }
    Jacobian jacobian = jacobianOf(graph_, residuals, unknowns, dependsOnUnknowns());
    for (Index state = 0; state < states_.size(); ++state) jacobian.rows[state].try_emplace(state, Graph::kZero);
    network_.whole = selfContained(residuals, unknowns, jacobian);
    network_.whole.rowOrder = sparseOrder(jacobian);
  }

  // A constraint on speeds has positions in it too, which the constraint on positions has settled already.
  [[nodiscard]] double readinessToDepend(Index index) const {
    double weight = equations_.unknowns[index].isUnderDer ? 1 : 100;
    for (; index != kNone; index = equations_.unknowns[index].derivative) weight *= 1e-6;
    return weight;
  }

  void writeConstraints() {
    std::vector<Equation> projected = equations_.list;
    std::erase_if(projected, [](const Equation& equation) { return !equation.isProjected; });
    if (projected.empty()) return;
    std::ranges::stable_sort(projected, std::greater(), &Equation::timesDifferentiated);
    std::vector<Node> residuals;
    std::set<Index> involved;
    for (const Equation& equation : projected) {
      residuals.push_back(equations_.resolved(equation.residual));
      for (const Index unknown : graph_.unknownsIn(residuals.back())) involved.insert(unknown);
      network_.variesInTime = network_.variesInTime || (graph_[residuals.back()].dependence & kOnTime) != 0;
    }
    const std::vector<Node> unknowns = nodesOf({involved.begin(), involved.end()});
    const Jacobian jacobian = jacobianOf(graph_, residuals, unknowns, dependsOnUnknowns());
    EquationSystem& system = network_.constraints = selfContained(residuals, unknowns, jacobian);
    system.isLinear = false;
    // The added rows come first, each taking its own column.
    system.rowOrder.resize(jacobian.rows.size());
    std::iota(system.rowOrder.begin(), system.rowOrder.end(), 0);
    std::rotate(system.rowOrder.begin(), system.rowOrder.begin() + sizeOf(residuals), system.rowOrder.end());
    for (const Index unknown : involved) network_.constraintWeights.push_back(readinessToDepend(unknown));
    network_.constraintWeights.resize(jacobian.columnCount, 1);
  }

  // Whatever can fail is worked out at every step, so that a run fails alike whether or not it is watched.
  void writeChecks() {
    std::vector<Node> roots;
    for (Index i = 0; i < equations_.conditions.size(); ++i) {
      const ConditionInfo& condition = equations_.conditions[i];
      roots.push_back(equations_.resolved(condition.actual));
      network_.conditions.push_back({at(graph_.condition(i)), at(roots.back()), condition.part});
    }
    std::set<Node> seen;
    for (Index unknown = 0; unknown < equations_.unknowns.size(); ++unknown) {
      const Node value = valueOf(unknown);
      const bool canFail = (graph_[value].dependence & kOnFormulas) != 0 || levelOf(value) > 0;
      if (!canFail || equations_.unknowns[unknown].isAlias || !seen.insert(value).second) continue;
      roots.push_back(value);
      network_.checked.push_back({at(value), equations_.unknowns[unknown].part, blame_.nameOf(unknown)});
    }
    network_.checkCode = codeFor(roots);
  }

  void writeOutputs() {
    std::vector<Node> roots;
    for (const auto& [slot, unknown] : equations_.unknownAtSlot) {
      roots.push_back(valueOf(unknown));
      network_.outputs.push_back({at(roots.back()), slot});
    }
    isClaimed_.resize(graph_.size());
    network_.outputCode = stepsFor(graph_.cone(roots, [this](Node node) { return !isClaimed_[node]; }));
  }

  void setFirstValues() {
    std::vector<std::pair<Index, double>> values{{at(Graph::kOne), 1}};
    for (Index index = 0; index < equations_.unknowns.size(); ++index) {
      const Unknown& unknown = equations_.unknowns[index];
      if (unknown.given && (unknown.isState() || unknown.loop != kNone))
        values.emplace_back(at(graph_.unknown(index)), *unknown.given);
    }
    network_.start.resize(valueCount_);
    for (const auto& [place, value] : values) network_.start[place] = value;
  }

  Network& network_;
  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  std::vector<Node> states_;
  std::vector<Node> rates_;
  std::vector<Node> held_;
  std::vector<bool> isLoopWritten_;
  Index valueCount_ = 0;
  // Beside the graph's nodes.
  std::vector<Index> places_;
  std::vector<Index> levels_;
  std::vector<bool> isClaimed_;
};

}  // namespace

void generateCode(Assembly& assembly, Equations& equations) { NetworkWriter(assembly, equations).write(); }

}  // namespace arche
