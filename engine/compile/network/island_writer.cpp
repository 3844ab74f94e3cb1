// Lays out an island's values and writes its stages of code. The systems for Newton's method are in island_systems.cpp.
#include "engine/compile/network/island_writer.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace arche {
namespace {

std::vector<Node> sorted(std::vector<Node> nodes) {
  std::ranges::sort(nodes);
  return nodes;
}

ConditionKind kindOf(const ConditionInfo& condition) {
  if (!condition.asksAbove) return condition.kind;
  return condition.asksBelow ? ConditionKind::Sign : ConditionKind::Above;
}

bool hasLinearGuards(const Program& program, Index part) {
  const auto isLinear = [](const Instruction& i) {
    const bool isScaling =
        spaceOf(i.c) == Space::Constant || (i.op == Op::MultiplyFloat && spaceOf(i.b) == Space::Constant);
    if (i.op == Op::MultiplyFloat || i.op == Op::DivideFloat || i.op == Op::DivideQuietly) return isScaling;
    const bool isCurved = (i.op >= Op::Sqrt && i.op <= Op::Pow) || (i.op >= Op::ScriptPow && i.op <= Op::Log2);
    return !isCurved && i.op != Op::PowerFloat && i.op != Op::Call && i.op != Op::Script;
  };
  if (program.componentOf(part).awaitsNetwork) return false;
  return std::ranges::all_of(program.componentOf(part).machine.transitions, [&](const Transition& transition) {
    if (!transition.readsNetwork) return true;
    const Function& guard = program.functions[transition.guard];
    return std::all_of(program.code.begin() + guard.entry, program.code.begin() + guard.end, isLinear);
  });
}

}  // namespace

IslandWriter::IslandWriter(Assembly& assembly, Equations& equations)
    : unit_(assembly.unit),
      equations_(equations),
      graph_(equations.graph),
      blame_(assembly, equations),
      assignsStates_(std::ranges::count(assembly.program.code, Op::AssignStates, &Instruction::op) > 0 ||
                     !assembly.program.scripts.signatures.empty()) {}

void IslandWriter::write(const IslandPlan& plan, Island& island) {
  places_.resize(graph_.size(), kNone);
  isClaimed_.resize(graph_.size());
  for (const Node node : std::exchange(touched_, {})) {
    places_[node] = kNone;
    isClaimed_[node] = false;
  }
  plan_ = &plan;
  island_ = &island;
  states_.clear();
  rates_.clear();
  held_.clear();
  loopNumbers_.clear();
  valueCount_ = 0;

  island.mayHaveBumps =
      !std::ranges::all_of(plan.watchers, [this](Index part) { return hasLinearGuards(unit_.program, part); });
  island.watchers = plan.watchers;
  placeStates();
  placeInputs();
  island.rateCode = codeFor(rates_);
  writeChecks();
  writeWhole();
  writeConstraints();
  island.heldCode = stepsFor(sorted(held_));
  island.steppedCount = valueCount_;
  writeOutputs();
  setFirstValues();
  island.statesMayJump = assignsStates_ || island.hasJumps || !island.constraints.residuals.empty() ||
                         (!island.loops.empty() && !(island.conditions.empty() && island.inputs.empty()));
}

Index IslandWriter::at(Node node) {
  if (graph_[node].kind == NodeKind::Kept) return at(graph_[node].a);
  places_.resize(graph_.size(), kNone);
  if (places_[node] != kNone) return places_[node];
  touched_.push_back(node);
  return places_[node] = valueCount_++;
}

// 0, or 1 more than the number of the last loop that the node depends on.
Index IslandWriter::levelOf(Node node) {
  for (Node next = sizeOf(levels_); next <= node; ++next) {
    Index level = graph_[next].kind == NodeKind::Unknown ? equations_.unknowns[graph_[next].a].loop + 1 : 0;
    graph_.forEachOperand(next, [&](Node operand) { level = std::max(level, levels_[operand]); });
    levels_.push_back(level);
  }
  return levels_[node];
}

void IslandWriter::placeStates() {
  for (const Index unknown : plan_->states) {
    const Unknown& state = equations_.unknowns[unknown];
    states_.push_back(graph_.unknown(unknown));
    rates_.push_back(equations_.valueOf(state.derivative));
    island_->checked.push_back({at(states_.back()), state.part, blame_.nameOf(unknown)});
  }
  island_->stateCount = sizeOf(states_);
  at(Graph::kOne);
  island_->timeAt = at(Graph::kTime);
  for (const Index condition : plan_->conditions) {
    for (Index value = 0; value < Condition::kValues; ++value) at(graph_.condition(condition, value));
  }
  // Where each rate is a value of its own, they now stand in a row, which RK4 reads in place.
  for (const Node rate : rates_) at(rate);
}

std::vector<Node> IslandWriter::allRoots() {
  std::vector<Node> roots = rates_;
  const auto add = [&](const std::vector<Node>& nodes) { roots.insert(roots.end(), nodes.begin(), nodes.end()); };
  add(plan_->shares);
  for (const Index loop : plan_->loops) add(equations_.loops[loop].residuals);
  for (const Index unknown : plan_->outputs) add({equations_.valueOf(unknown)});
  for (const Index i : plan_->conditions) add({equations_.resolved(equations_.conditions[i].argument)});
  for (const Index i : plan_->initialEquations) add({equations_.resolved(equations_.initial[i].residual)});
  for (const Index i : plan_->constraints) {
    add({equations_.input(equations_.list[i].gap), equations_.resolved(equations_.list[i].residual)});
    for (const Index unknown : graph_.unknownsIn(equations_.list[i].residual)) add({equations_.valueOf(unknown)});
  }
  for (const Index i : plan_->inputs) {
    add({equations_.input(i)});
    for (const Node node : {equations_.inputs[i].argument, equations_.inputs[i].rate}) {
      if (node != kNone) add({equations_.resolved(node)});
    }
  }
  return roots;
}

void IslandWriter::placeInputs() {
  std::map<Index, Index> highestOrders;
  for (const Node node : graph_.cone(allRoots(), [](Node /*any*/) { return true; })) {
    island_->variesInTime = island_->variesInTime || graph_.dependsOn(node, kOnTime);
    if (graph_[node].kind != NodeKind::Input) continue;
    Index& highest = highestOrders[graph_[node].a];
    highest = std::max(highest, graph_[node].b);
  }
  const bool hasDrifts = !plan_->loops.empty() || !plan_->conditions.empty();
  for (auto [number, highest] : highestOrders) {
    const std::uint8_t dependence = equations_.inputs[number].dependence;
    if (dependence == kOnGaps) highest = equations_.inputs[number].highestOrder;
    if (hasDrifts && (dependence & kOnTime) != 0) ++highest;
    std::vector<Index> places;
    for (Index order = dependence == kOnGaps ? 1 : 0; order <= highest; ++order)
      places.push_back(at(graph_.input(number, order, dependence)));

    const InputInfo& info = equations_.inputs[number];
    if ((dependence & kOnData) != 0) {
      island_->checked.push_back({places[0], info.part, info.name});
      island_->inputs.push_back({info.part, info.slot, info.type, std::move(places)});
    } else if ((dependence & kOnDelays) != 0) {
      island_->delays.push_back({info.part, at(equations_.resolved(info.argument)), info.delay, std::move(places)});
    }
  }
}

Step IslandWriter::stepFor(Node node) {
  const NodeData& data = graph_[node];
  if (data.kind == NodeKind::Formula) {
    const auto operand = [this](Node which) { return which == kNone ? 0 : at(which); };
    return {data.formula, at(node), operand(data.a), operand(data.b), operand(data.c), data.detail};
  }
  const Index count = sizeOf(data.terms);
  const bool isShort = count <= static_cast<Index>(Formula::Sum4);
  const Step step{isShort ? static_cast<Formula>(count) : Formula::Sum, at(node), sizeOf(island_->terms), count};
  for (const Term& term : data.terms) island_->terms.push_back({at(term.at), term.factor});
  return step;
}

Steps IslandWriter::stepsFor(const std::vector<Node>& nodes) {
  Steps steps;
  for (const Node node : nodes) {
    if (!graph_.isLeaf(node) && graph_[node].kind != NodeKind::Kept) steps.push_back(stepFor(node));
  }
  return steps;
}

// Gives the nodes of these roots that no earlier code works out, and sets the held ones aside.
std::vector<Node> IslandWriter::claim(const std::vector<Node>& roots) {
  isClaimed_.resize(graph_.size());
  std::vector<Node> fresh = graph_.cone(roots, [this](Node node) { return !isClaimed_[node]; });
  for (const Node node : fresh) {
    isClaimed_[node] = true;
    touched_.push_back(node);
    if (graph_.isHeld(node)) held_.push_back(node);
  }
  std::erase_if(fresh, [this](Node node) { return graph_.isHeld(node); });
  return fresh;
}

void IslandWriter::noteShape(Node node) {
  const NodeData& data = graph_[node];
  if (data.kind != NodeKind::Formula) return;
  const Formula formula = data.formula;
  if (formula == Formula::Sin || formula == Formula::Cos || formula == Formula::Tan)
    island_->phases.push_back(at(data.a));
  if (formula == Formula::Sin || formula == Formula::Cos) return;
  const bool isFirstHeld = graph_.isHeld(data.a);
  const bool isSecondHeld = data.b != kNone && graph_.isHeld(data.b);
  const bool isStraightTable = formula == Formula::Table && isSecondHeld &&
                               unit_.program.tables[data.detail / kTableDetails].method != TableMethod::Smooth;
  // A product in a rate is smooth at the scale of its factors, and the estimate of error follows it.
  const bool isPlainRate =
      island_->rateCode.empty() && !states_.empty() && plan_->conditions.empty() && plan_->watchers.empty();
  const bool isPlain = isStraightTable || (formula == Formula::Select && isFirstHeld) ||
                       (formula == Formula::Multiply && (isFirstHeld || isSecondHeld || isPlainRate)) ||
                       (formula == Formula::Divide && isSecondHeld);
  island_->mayHaveBumps = island_->mayHaveBumps || !isPlain;
}

// With a Solve step for each loop that they need.
Steps IslandWriter::codeFor(std::vector<Node> roots) {
  // Gather the nodes by the last loop that they wait for. Writing a loop may ask for more nodes, so this repeats.
  std::map<Index, std::vector<Node>> byLevel;
  std::set<Index> solvedLevels;
  while (!roots.empty()) {
    const std::vector<Node> fresh = claim(roots);
    roots.clear();
    for (const Node node : fresh) {
      const Index level = levelOf(node);
      byLevel[level].push_back(node);
      noteShape(node);
      if (level == 0 || loopNumbers_.contains(level - 1)) continue;
      solvedLevels.insert(level);
      writeLoop(level - 1, roots);
    }
  }
  // Each level's nodes follow the solving of its loop.
  Steps code;
  for (const auto& [level, nodes] : byLevel) {
    if (solvedLevels.contains(level)) code.push_back({.formula = Formula::Solve, .a = loopNumbers_[level - 1]});
    const Steps steps = stepsFor(sorted(nodes));
    code.insert(code.end(), steps.begin(), steps.end());
  }
  return code;
}

void IslandWriter::writeConditions(std::vector<Node>& roots) {
  std::vector<Node> residuals;
  for (const Index loop : plan_->loops)
    residuals.insert(residuals.end(), equations_.loops[loop].residuals.begin(), equations_.loops[loop].residuals.end());
  const std::vector<Node> inLoops =
      graph_.cone(residuals, [this](Node node) { return graph_.dependsOn(node, kOnConditions); });
  for (const Index number : plan_->conditions) {
    const ConditionInfo& info = equations_.conditions[number];
    const Node argument = roots.emplace_back(equations_.resolved(info.argument));
    // A library's text is no help as a place.
    const bool isInLibrary = !unit_.libraryOf(info.span).empty();
    island_->conditions.push_back(
        {.kind = kindOf(info),
         .at = at(graph_.condition(number)),
         .argument = at(argument),
         .axis = info.axis,
         .moves = !graph_.isHeld(argument),
         .readsStates = graph_.dependsOn(argument, kOnUnknowns),
         .readsLoop = levelOf(argument) > 0,
         .isInLoop = levelOf(argument) > 0 && std::ranges::binary_search(inLoops, graph_.condition(number)),
         .part = info.part,
         .place = unit_.place(isInLibrary ? blame_.error({&info.part, 1}, "").span() : info.span)});
  }
}

// Whatever can fail is worked out at every step, so that a run fails alike whether or not it is watched.
void IslandWriter::writeChecks() {
  std::vector<Node> roots;
  writeConditions(roots);
  for (const Index input : plan_->inputs) {
    if (equations_.inputs[input].delay > 0) roots.push_back(equations_.resolved(equations_.inputs[input].argument));
  }
  for (const Index loop : plan_->loops) roots.push_back(graph_.unknown(equations_.loops[loop].unknowns[0]));
  std::set<Node> seen;
  for (const Index unknown : plan_->outputs) {
    const Node value = equations_.valueOf(unknown);
    const Index part = equations_.unknowns[unknown].part;
    const bool isWatched = std::ranges::binary_search(plan_->watchers, part);
    island_->guardsReadLoops = island_->guardsReadLoops || (isWatched && levelOf(value) > 0);
    const bool canFail = graph_.dependsOn(value, kOnFormulas) || levelOf(value) > 0;
    // An alias fails with what it stands for, which has the better name.
    if (!canFail || equations_.unknowns[unknown].isAlias || !seen.insert(value).second) continue;
    roots.push_back(value);
    island_->checked.push_back({at(value), part, blame_.nameOf(unknown)});
  }
  for (const Index state : plan_->states) {
    const Index rate = equations_.unknowns[state].derivative;
    const Node value = equations_.valueOf(rate);
    if ((graph_.dependsOn(value, kOnFormulas) || levelOf(value) > 0) && seen.insert(value).second)
      island_->checked.push_back({at(value), equations_.unknowns[rate].part, blame_.nameOf(rate)});
  }
  island_->checkCode = codeFor(roots);
}

void IslandWriter::writeTies(std::vector<Node>& roots) {
  const auto gapsOf = [this](Index input, Index first, Index last) {
    std::vector<Index> places;
    for (Index order = first; order <= last; ++order) places.push_back(at(equations_.input(input, order)));
    return places;
  };
  const auto place = [&](Node node) {
    island_->hasJumps = island_->hasJumps || graph_.dependsOn(node, kOnData | kOnConditions | kOnDelays);
    return at(roots.emplace_back(node));
  };
  for (const Index input : plan_->inputs) {
    const InputInfo info = equations_.inputs[input];
    if (info.rate == kNone) continue;
    const Index value = place(equations_.resolved(info.argument));
    const Index rate = at(roots.emplace_back(equations_.resolved(info.rate)));
    island_->ties.push_back({{}, value, rate, gapsOf(input, 1, info.highestOrder)});
  }

  // The states come first among the members of groups, then the dependents.
  std::vector<Index> leaders(island_->stateCount);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leaderOf = [&](Index member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
  };
  std::map<Index, Index> dependentNumbers;
  for (const Index index : plan_->constraints) {
    const Equation& equation = equations_.list[index];
    Tie tie{.gaps = gapsOf(equation.gap, equation.order + 1, equation.order + equation.timesDifferentiated)};
    if (equation.isProjected) tie.value = place(equations_.resolved(equation.residual));
    Index first = kNone;
    for (const Term& term : graph_.termsOf(equation.isProjected ? Graph::kZero : equation.residual)) {
      if (graph_[term.at].kind != NodeKind::Unknown) continue;
      const Index unknown = graph_[term.at].a;
      Index member = 0;
      if (equations_.unknowns[unknown].isState()) {
        member = at(term.at);
      } else {
        const auto [entry, isNew] = dependentNumbers.try_emplace(unknown, sizeOf(island_->dependents));
        if (isNew) island_->dependents.push_back({place(equations_.valueOf(unknown))});
        if (isNew) leaders.push_back(sizeOf(leaders));
        tie.dependents.push_back({entry->second, term.factor});
        member = island_->stateCount + entry->second;
      }
      if (first == kNone) first = member;
      leaders[leaderOf(member)] = leaderOf(first);
    }
    island_->ties.push_back(std::move(tie));
  }
  for (Index i = 0; i < island_->dependents.size(); ++i)
    island_->dependents[i].group = leaderOf(island_->stateCount + i);
  for (Index i = 0; i < island_->stateCount && !island_->dependents.empty(); ++i)
    island_->stateGroups.push_back(leaderOf(i));
}

void IslandWriter::writeOutputs() {
  std::vector<Node> roots = plan_->shares;
  for (const Node share : roots) at(share);
  for (const Index unknown : plan_->outputs) {
    const Unknown& which = equations_.unknowns[unknown];
    island_->outputs.push_back({at(roots.emplace_back(equations_.valueOf(unknown))), which.slot, which.part});
  }
  writeTies(roots);
  isClaimed_.resize(graph_.size());
  island_->outputCode = stepsFor(graph_.cone(roots, [this](Node node) { return !isClaimed_[node]; }));
}

void IslandWriter::setFirstValues() {
  island_->start.resize(valueCount_);
  island_->start[at(Graph::kOne)] = 1;
  const auto set = [this](Index unknown) {
    island_->start[at(graph_.unknown(unknown))] = equations_.unknowns[unknown].given.value_or(0);
  };
  std::ranges::for_each(plan_->states, set);
  for (const Index loop : plan_->loops) std::ranges::for_each(equations_.loops[loop].unknowns, set);
}

}  // namespace arche
