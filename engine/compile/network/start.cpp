// The network at time 0. A written first value of a state binds; an omitted one is 0 only where nothing else decides
// it.
#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/network/equations.h"
#include "engine/vm/network/evaluator.h"

namespace arche {
namespace {

// A state whose weight is multiplied by this becomes dependent only when no other can.
constexpr double kReluctance = 1e-40;

class StartFinder {
 public:
  StartFinder(Assembly& assembly, Equations& equations)
      : network_(assembly.program.network),
        equations_(equations),
        blame_(assembly, equations),
        evaluator_(assembly.program) {
    written_.values = network_.start;
    evaluator_.loadInputs(written_, assembly.program.data.data());
    for (Index unknown = 0; unknown < equations.unknowns.size(); ++unknown) {
      if (equations.unknowns[unknown].isState()) states_.push_back(unknown);
    }
    weights_ = network_.constraintWeights;
    for (Index i = 0; i < network_.constraints.unknowns.size(); ++i) {
      if (binds(states_[network_.constraints.unknowns[i]])) weights_[i] *= kReluctance;
    }
  }

  void find() {
    NetworkPoint point = written_;
    bool isSolved = solve(point);
    if ((!isSolved || firstConflict(point) != kNone) && !weights_.empty()) {
      if (NetworkPoint other = written_; solveFromNearby(other) && firstConflict(other) == kNone) {
        point = other;
        isSolved = true;
      } else {
        point = written_;
        isSolved = solve(point);
      }
    }
    if (!isSolved) {
      const Evaluator::Failure failure = evaluator_.failure();
      throw blame_.error({&failure.part, 1}, concat("at the start, ", failure.text));
    }
    if (const Index conflict = firstConflict(point); conflict != kNone) throw explain(conflict, point);
    network_.start = point.values;
    nameStates();
  }

 private:
  [[nodiscard]] bool binds(Index unknown) const {
    return equations_.unknowns[unknown].given && equations_.unknowns[unknown].isUnderDer;
  }

  bool solve(NetworkPoint& point) {
    if (!evaluator_.settle(point, weights_)) return false;
    evaluator_.computeOutputs(point);
    return true;
  }

  // At 0 a constraint such as a rod's length is flat, and says nothing of which way to go. So this starts a little
  // away, and then brings back to 0 each omitted value that can be.
  bool solveFromNearby(NetworkPoint& point) {
    const std::vector<Index>& states = network_.constraints.unknowns;
    // The offsets differ from state to state, so that no symmetry keeps the constraint flat.
    for (const Index state : states) {
      if (!binds(states_[state])) point.values[state] = -0.1 - 0.01 * (state % 7);
    }
    if (!solve(point)) return false;
    // Try each at 0 in turn, and keep it there only if those before it stay at 0 too.
    const std::vector<double> weights = weights_;
    std::vector<Index> zeroed;
    for (Index i = 0; i < states.size(); ++i) {
      if (binds(states_[states[i]]) || !equations_.unknowns[states_[states[i]]].isUnderDer) continue;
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

  // The outputs are in the order of the unknowns.
  [[nodiscard]] double valueOf(Index unknown, const NetworkPoint& point) const {
    return point.values[network_.outputs[unknown].at];
  }

  [[nodiscard]] Index firstConflict(const NetworkPoint& point) const {
    for (Index unknown = 0; unknown < network_.outputs.size(); ++unknown) {
      const double given = equations_.unknowns[unknown].given.value_or(0);
      if (binds(unknown) && !(std::fabs(valueOf(unknown, point) - given) <= 1e-6 * std::fabs(given) + 1e-12))
        return unknown;
    }
    return kNone;
  }

  SourceError explain(Index conflict, const NetworkPoint& point) {
    const Unknown& unknown = equations_.unknowns[conflict];
    Graph& graph = equations_.graph;
    std::vector<std::string> causes;
    const auto addState = [&](Index other) {
      if (other != conflict && binds(other))
        causes.push_back(concat(blame_.nameOf(other), " = ", equations_.unknowns[other].given.value_or(0)));
    };
    if (unknown.isState()) {
      for (const Index state : network_.constraints.unknowns) addState(states_[state]);
    } else {
      for (const Node node : graph.cone({&unknown.value, 1}, [](Node /*any*/) { return true; })) {
        if (graph[node].kind == NodeKind::Unknown) addState(graph[node].a);
        if (graph[node].kind == NodeKind::Input) causes.push_back(equations_.inputs[graph[node].a].name);
      }
    }
    return blame_.error(
        {&unknown.part, 1},
        concat("the start values conflict: ", blame_.nameOf(conflict), " is given as ", unknown.given.value_or(0),
               ", but it is tied to ", causes.empty() ? "the rest of the network" : listed(causes), ", which makes it ",
               valueOf(conflict, point) + 0.0, "; leave one start value out, or make them agree"));
  }

  void nameStates() {
    for (const Index state : states_) {
      if (equations_.unknowns[state].order == 0) network_.stateNames.push_back(blame_.nameOf(state));
    }
  }

  Network& network_;
  Equations& equations_;
  Blame blame_;
  Evaluator evaluator_;
  NetworkPoint written_;
  std::vector<Index> states_;  // their unknowns
  std::vector<double> weights_;
};

}  // namespace

void findStart(Assembly& assembly, Equations& equations) { StartFinder(assembly, equations).find(); }

}  // namespace arche
