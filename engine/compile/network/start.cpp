// A written first value binds wherever the states that have none can be chosen to meet it. Those come from 0, and tied
// ones share the jump from there as an impulse would. A steady start and initial equations then have the last word.
#include "engine/compile/network/start.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/network/steady_state.h"

namespace arche {
namespace {

// A state whose weight is multiplied by this is solved for only when no other can be.
constexpr double kReluctance = 1e-40;

class StartFinder {
 public:
  StartFinder(Assembly& assembly, Equations& equations, IslandWriter& writer, const IslandPlan& plan)
      : equations_(equations),
        graph_(equations.graph),
        blame_(assembly, equations),
        writer_(writer),
        plan_(plan),
        island_(writer.island()),
        evaluator_(assembly.program, island_, memory_),
        valueCount_(island_.start.size()),
        termCount_(island_.terms.size()) {
    point_.values = island_.start;
    evaluator_.loadInputs(point_, assembly.program.data.data());
    weights_ = island_.constraintWeights;
    for (Index i = 0; i < island_.constraints.unknowns.size(); ++i) {
      if (binds(plan.states[island_.constraints.unknowns[i]])) weights_[i] *= kReluctance;
    }
  }

  void find(bool isSteady) {
    placeTiedStates();
    meetConstraints();
    meetGivenValues();
    if (const Index conflict = firstConflict(point_); conflict != kNone && !isSteady) throw explain(conflict, point_);
    fillDelays();
    if (isSteady) comeToRest();
    if (!plan_.initialEquations.empty()) meetInitialEquations();

    // Only now may ideal switches move the states, as they would at any later time.
    const Settler::Outcome outcome = settler_.settle(evaluator_, point_, {.constraintWeights = weights_});
    if (outcome == Settler::Outcome::Failed || (outcome == Settler::Outcome::Unsettled && settler_.metContradiction()))
      throw failure();
    point_.values.resize(valueCount_);
    island_.terms.resize(termCount_);
    island_.start = point_.values;
    island_.startsSingular = point_.isSingular;
    for (Index i = 0; i < island_.stateCount; ++i) equations_.unknowns[plan_.states[i]].start = island_.start[i];
  }

 private:
  [[nodiscard]] bool binds(Index unknown) const {
    return equations_.unknowns[unknown].given && equations_.unknowns[unknown].isUnderDer;
  }

  [[nodiscard]] SourceError failure() const {
    const NetworkFailure failure = settler_.failure(evaluator_);
    return blame_.error({&failure.part, 1}, concat("at the start, ", failure.text));
  }

  // Finds the mode and all the values, but lets no ideal switch move a state.
  bool solve(NetworkPoint& point) {
    const std::vector<double> before = point.values;
    if (settler_.settle(evaluator_, point, {.constraintWeights = weights_}) == Settler::Outcome::Failed) return false;
    if (settler_.tookImpulse() || (point.isSingular && weights_.empty())) {
      std::copy_n(before.begin(), island_.stateCount, point.values.begin());
      evaluator_.completeWithoutSolving(point);
    }
    evaluator_.computeOutputs(point.values);
    return true;
  }

  void placeTiedStates() {
    if (island_.dependents.empty()) return;
    std::vector<Placement> placements;
    for (Index i = 0; i < plan_.outputs.size(); ++i) {
      const Index unknown = plan_.outputs[i];
      const Index at = island_.outputs[i].at;
      // One that only copies a state must not overrule that state's own value.
      const bool isOverruled = at < island_.stateCount && plan_.states[at] != unknown && binds(plan_.states[at]);
      if (binds(unknown) && !isOverruled) placements.push_back({at, *equations_.unknowns[unknown].given});
    }
    // The jump may depend on the mode, and a first try at that may well fail before the states are in place.
    NetworkPoint trial = point_;
    if (solve(trial))
      std::copy(trial.values.begin() + island_.stateCount, trial.values.end(),
                point_.values.begin() + island_.stateCount);
    Ties ties(evaluator_, point_);
    ties.startFromZero();
    ties.place(point_, placements);
  }

  void meetConstraints() {
    const NetworkPoint written = point_;
    bool isSolved = solve(point_);
    if ((!isSolved || firstConflict(point_) != kNone) && !weights_.empty()) {
      if (NetworkPoint other = written; solveFromNearby(other) && firstConflict(other) == kNone) {
        point_ = other;
        return;
      }
      point_ = written;
      isSolved = solve(point_);
    }
    // The states may yet be moved to where the equations have a value, as a gas's amount is by its pressure.
    const bool mayMove = !plan_.initialEquations.empty() || !givenRows().empty();
    if (!isSolved && !mayMove) throw failure();
    if (!isSolved) point_ = written;
    isSound_ = isSolved;
  }

  // At 0 a constraint such as a rod's length is flat, and says nothing of which way to go. So this starts a little
  // away, and then brings back to 0 each omitted value that can be.
  bool solveFromNearby(NetworkPoint& point) {
    const std::vector<Index>& states = island_.constraints.unknowns;
    // The offsets differ from state to state, so that no symmetry keeps the constraint flat.
    for (const Index state : states) {
      if (!binds(plan_.states[state])) point.values[state] = -0.1 - 0.01 * (state % 7);
    }
    if (!solve(point)) return false;
    // Try each at 0 in turn, and keep it there only if those before it stay at 0 too.
    const std::vector<double> weights = weights_;
    std::vector<Index> zeroed;
    for (Index i = 0; i < states.size(); ++i) {
      if (binds(plan_.states[states[i]]) || !equations_.unknowns[plan_.states[states[i]]].isUnderDer) continue;
      NetworkPoint trial = point;
      trial.values[states[i]] = 0;
      weights_[i] *= kReluctance;
      zeroed.push_back(states[i]);
      const auto staysZero = [&](Index state) { return std::fabs(trial.values[state]) < 1e-12; };
      if (solve(trial) && firstConflict(trial) == kNone && std::ranges::all_of(zeroed, staysZero)) {
        point = std::move(trial);
      } else {
        weights_[i] = weights[i];
        zeroed.pop_back();
      }
    }
    weights_ = weights;
    return true;
  }

  // What is left of each written value that is no state's own.
  std::vector<Node> givenRows() {
    std::vector<Node> rows;
    for (const bool ofDependents : {true, false}) {
      for (const Index unknown : plan_.outputs) {
        const Unknown& which = equations_.unknowns[unknown];
        // A signal's value is only what it has when it is linked to nothing.
        const VariableKind kind = blame_.variableOf(unknown).kind;
        if (!which.given || which.isState() || which.isUnderDer != ofDependents || kind == VariableKind::InSignal ||
            kind == VariableKind::OutSignal || !graph_.dependsOn(equations_.valueOf(unknown), kOnUnknowns))
          continue;
        rows.push_back(graph_.subtract(equations_.valueOf(unknown), graph_.constant(*which.given)));
      }
    }
    return rows;
  }

  // Moves the states until these rows are 0, as far as they can be. Earlier rows count for more.
  bool meet(const std::vector<Node>& wanted, bool movesGiven) {
    std::vector<Node> rows;
    std::vector<Node> unknowns;
    std::vector<double> weights;
    for (const Index loop : plan_.loops) {
      rows.insert(rows.end(), equations_.loops[loop].residuals.begin(), equations_.loops[loop].residuals.end());
      for (const Index unknown : equations_.loops[loop].unknowns) unknowns.push_back(graph_.unknown(unknown));
    }
    weights.resize(unknowns.size(), 1e9);
    for (const Index index : plan_.constraints) {
      if (equations_.list[index].isProjected) rows.push_back(equations_.resolved(equations_.list[index].residual));
    }
    rows.insert(rows.end(), wanted.begin(), wanted.end());
    std::vector<Index> owners;
    owners.reserve(plan_.initialEquations.size());
    for (const Index i : plan_.initialEquations) owners.push_back(equations_.initial[i].part);
    const std::size_t loopUnknowns = unknowns.size();
    for (const Node node : graph_.cone(rows, [this](Node any) { return graph_.dependsOn(any, kOnUnknowns); })) {
      const Index unknown = graph_[node].a;
      if (graph_[node].kind != NodeKind::Unknown || !equations_.unknowns[unknown].isState()) continue;
      if (binds(unknown) && !movesGiven) continue;
      unknowns.push_back(node);
      // An initial equation is about its own part's states, and should leave alone those that it only reads.
      const bool isOwn = std::ranges::binary_search(owners, equations_.unknowns[unknown].part);
      weights.push_back((binds(unknown) ? kReluctance : 1) * (isOwn || !movesGiven ? 1 : 1e-15));
    }
    if (unknowns.size() == loopUnknowns) return isSound_;

    const EquationSystem system = writer_.extraSystem(rows, unknowns);
    weights.resize(system.columnCount, 1e18);
    NetworkPoint point = point_;
    point.values.resize(island_.start.size());
    // New states may call for another mode, and that for other states.
    for (int round = 0; round < 50; ++round) {
      const Slot mode = fingerprintOfMode(island_.conditions, point.values.data());
      const Solution solution =
          memory_.newton.solve(CodedEquations(evaluator_.code(), system), point.values.data(), {.weights = weights});
      if (solution == Solution::NotFound || !solve(point)) return false;
      if (fingerprintOfMode(island_.conditions, point.values.data()) == mode) break;
    }
    point_ = std::move(point);
    return isSound_ = true;
  }

  void meetGivenValues() {
    const std::vector<Node> rows = givenRows();
    if (!rows.empty()) meet(rows, false);
    if (!isSound_ && plan_.initialEquations.empty() && !solve(point_)) throw failure();
  }

  void meetInitialEquations() {
    std::vector<Node> rows;
    rows.reserve(plan_.initialEquations.size());
    for (const Index i : plan_.initialEquations) rows.push_back(equations_.resolved(equations_.initial[i].residual));
    const EquationSystem check = writer_.extraSystem(rows, {});
    const std::vector<Node> given = givenRows();
    rows.insert(rows.end(), given.begin(), given.end());
    meet(rows, true);
    fillDelays();

    point_.values.resize(island_.start.size());
    evaluator_.code().run(check.residualCode, point_.values.data());
    for (Index i = 0; i < plan_.initialEquations.size(); ++i) {
      double size = 0;
      for (const Term& term : graph_.termsOf(rows[i]))
        size += std::fabs(term.factor * point_.values[writer_.at(term.at)]);
      if (std::fabs(point_.values[check.residuals[i]]) <= 1e-8 * size + 1e-9) continue;
      const Equation& equation = equations_.initial[plan_.initialEquations[i]];
      throw SourceError(equation.span, concat("no start of ", blame_.listParts({&equation.part, 1}),
                                              " can be found that meets this initial equation; remove one that "
                                              "contradicts it, or give a state a first value near the answer"));
    }
  }

  // Before the run, what is delayed has had its first value. Where that feeds back and finds no rest, it has been 0.
  void fillDelays() {
    if (island_.delays.empty()) return;
    NetworkPoint point = point_;
    for (int round = 0; round < 400; ++round) {
      bool isAtRest = true;
      for (const Delay& delay : island_.delays) {
        const double value = point.values[delay.argument];
        isAtRest =
            std::fabs(std::exchange(point.values[delay.at[0]], value) - value) <= 1e-13 * std::fabs(value) && isAtRest;
      }
      if (!solve(point)) return;
      if (isAtRest) return void(point_ = point);
    }
  }

  void comeToRest() {
    const Index restless = bringToRest(evaluator_, point_, writer_.at(Graph::kZero));
    if (restless == kNone) return;
    const Index unknown = plan_.states[restless];
    throw blame_.error(
        {&equations_.unknowns[unknown].part, 1},
        concat("there is no steady start, since ", blame_.nameOf(unknown),
               " never comes to rest; write `initial equations { der(x) = 0 }` for the states that should"));
  }

  [[nodiscard]] double valueOf(Index unknown, const NetworkPoint& point) const {
    return point.values[writer_.at(equations_.valueOf(unknown))];
  }

  [[nodiscard]] Index firstConflict(const NetworkPoint& point) const {
    for (const Index unknown : plan_.outputs) {
      const double given = equations_.unknowns[unknown].given.value_or(0);
      if (isSound_ && binds(unknown) &&
          !(std::fabs(valueOf(unknown, point) - given) <= 1e-6 * std::fabs(given) + 1e-12))
        return unknown;
    }
    return kNone;
  }

  SourceError explain(Index conflict, const NetworkPoint& point) {
    const Unknown& unknown = equations_.unknowns[conflict];
    std::vector<std::string> causes;
    const auto addState = [&](Index other) {
      if (other != conflict && binds(other))
        causes.push_back(concat(blame_.nameOf(other), " = ", equations_.unknowns[other].given.value_or(0)));
    };
    if (unknown.isState()) {
      for (const Index state : island_.constraints.unknowns) addState(plan_.states[state]);
    } else {
      for (const Node node : graph_.cone({&unknown.value, 1}, [](Node /*any*/) { return true; })) {
        if (graph_[node].kind == NodeKind::Unknown) addState(graph_[node].a);
        if (graph_[node].kind == NodeKind::Input && graph_.dependsOn(node, kOnData))
          causes.push_back(equations_.inputs[graph_[node].a].name);
      }
    }
    return blame_.error(
        {&unknown.part, 1},
        concat("the start values conflict: ", blame_.nameOf(conflict), " is given as ", unknown.given.value_or(0),
               ", but it is tied to ", causes.empty() ? "the rest of the network" : listed(causes), ", which makes it ",
               valueOf(conflict, point) + 0.0, "; leave one start value out, or make them agree"));
  }

  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  IslandWriter& writer_;
  const IslandPlan& plan_;
  Island& island_;
  EvaluatorMemory memory_;
  Evaluator evaluator_;
  Settler settler_;
  std::size_t valueCount_;  // of the island, without the systems that only the start needs
  std::size_t termCount_;
  NetworkPoint point_;
  bool isSound_ = true;
  std::vector<double> weights_;
};

}  // namespace

void findStart(Assembly& assembly, Equations& equations, IslandWriter& writer, const IslandPlan& plan, bool isSteady) {
  StartFinder(assembly, equations, writer, plan).find(isSteady);
}

}  // namespace arche
