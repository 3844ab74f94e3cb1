// A machine's tables. The engine walks up and down the tree of states with no checks, and much in the tables only
// repeats what the tree implies. So each such entry is worked out again here, and must agree. `Machine::tables` is
// not looked at: it is made from the rest, after these checks.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/program/state_set.h"
#include "engine/program/verifier/rules.h"

namespace arche::verifier {
namespace {

// States are numbered parents first, so each one's parent is the innermost state whose range is still open.
void checkTree(const Machine& machine) {
  const std::vector<State>& states = machine.states;
  const State& root = states[kRootState];
  require(states.size() <= limits::kStates + 1 && root.kind == StateKind::Compound && root.parent == kNone &&
              root.end == states.size(),
          "a machine's root");
  for (Index i = 1; i < states.size(); ++i) {
    Index around = i - 1;
    while (states[around].end <= i) around = states[around].parent;
    require(states[i].kind <= StateKind::DeepHistory && states[i].parent == around && states[i].end > i &&
                states[i].end <= states[around].end && !states[around].isPseudo(),
            "the tree of states");
  }
}

void checkChildren(const Machine& machine, Index index) {
  const State& state = machine.states[index];
  std::vector<Index> histories;
  bool holdsStates = false;
  for (Index child = index + 1; child < state.end; child = machine.states[child].end) {
    if (machine.states[child].isHistory()) histories.push_back(child);
    holdsStates = holdsStates || !machine.states[child].isPseudo();
  }
  require(holdsStates == (state.kind == StateKind::Compound || state.kind == StateKind::Parallel), "a state's kind");
  require(state.histories == histories && (holdsStates || histories.empty()), "a state's histories");
  require(state.kind == StateKind::Compound ? machine.isInside(state.initial, index) : state.initial == kNone,
          "an initial state");
  require(!state.isFinal || state.kind == StateKind::Leaf, "a final state");
  const bool mayHaveBodies = index != kRootState && !state.isPseudo();
  require(mayHaveBodies || (state.onEnter == kNone && state.onExit == kNone), "a state's bodies");
}

void checkArrow(const Machine& machine, const Transition& transition) {
  const State& source = machine.states[transition.source];
  require(!source.isPseudo() || (transition.trigger == Trigger::None && transition.target != kNone), "a branch");
  if (transition.target == kNone) return require(transition.domain == kNone, "a transition's domain");
  require(machine.isInside(transition.target, kRootState), "a transition's target");
  const Index domain = source.isHistory() ? source.parent : machine.domainOf(transition.source, transition.target);
  require(transition.domain == domain && machine.isInside(transition.target, domain), "a transition's domain");
  require(!source.isHistory() || (transition.guard == kNone && source.transitions.size() == 1), "a history's default");
}

void checkTrigger(const Program& program, const Component& component, const Transition& transition) {
  const Trigger trigger = transition.trigger;
  require(trigger <= Trigger::Never && transition.place < program.places.size() &&
              isRowOrNone(transition.unsimulated, program.unsimulated) &&
              (trigger != Trigger::Never || transition.unsimulated != kNone),
          "a transition's trigger");
  require(trigger == Trigger::Message ? transition.message < program.messages.size() : transition.message == kNone,
          "a transition's message");
  require(trigger == Trigger::When ? transition.guard != kNone : !transition.readsNetwork, "a transition's condition");
  require(!transition.defers || (trigger == Trigger::Message && transition.target == kNone), "a deferral");
  if (trigger != Trigger::After || transition.delayFunction != kNone) return;
  const Space space = spaceOf(transition.delay);
  const Index offset = offsetOf(transition.delay);
  require(
      space == Space::Part ? offset < component.size : space == Space::Constant && offset < program.constants.size(),
      "a transition's delay");
}

// What entering a state has to start, because of the transitions from it.
struct EntryWork {
  bool exists = false;
  bool hasTimers = false;
};

// Each transition is listed once, by its source.
std::vector<EntryWork> checkTransitions(const Program& program, const Component& component) {
  const Machine& machine = component.machine;
  std::vector<EntryWork> work(machine.states.size());
  std::vector<bool> isListed(machine.transitions.size());
  std::size_t listed = 0;
  for (Index source = 0; source < machine.states.size(); ++source) {
    const State& state = machine.states[source];
    require(state.kind != StateKind::Choice || !state.transitions.empty(), "a choice's branches");
    for (const Index row : state.transitions) {
      require(row < isListed.size() && !isListed[row] && machine.transitions[row].source == source,
              "a state's transitions");
      isListed[row] = true;
      ++listed;
      const Transition& transition = machine.transitions[row];
      checkTrigger(program, component, transition);
      checkArrow(machine, transition);
      if (state.isPseudo()) continue;
      work[source].exists = work[source].exists || transition.trigger != Trigger::Message;
      work[source].hasTimers = work[source].hasTimers || transition.trigger == Trigger::After;
    }
  }
  require(listed == machine.transitions.size(), "a state's transitions");
  return work;
}

}  // namespace

std::vector<Extent> checkMachine(const Program& program, const Component& component) {
  const Machine& machine = component.machine;
  if (!machine.exists()) {
    require(machine.transitions.empty() && !machine.hasRegions, "a machine with no states");
    return {};
  }
  checkTree(machine);
  const std::vector<EntryWork> work = checkTransitions(program, component);

  // Go through the states, and note the slots that each keeps.
  const Index words = wordsFor(sizeOf(machine.states));
  std::vector<Extent> slots;
  Index leafCount = 0;
  bool hasRegions = false;
  bool hasPseudostates = false;
  for (Index i = 0; i < machine.states.size(); ++i) {
    const State& state = machine.states[i];
    checkChildren(machine, i);
    hasRegions = hasRegions || state.kind == StateKind::Parallel;
    hasPseudostates = hasPseudostates || state.isPseudo();
    if (state.kind == StateKind::Leaf) ++leafCount;
    // The transitions from `*` start anew with each top-level state.
    const bool isEntered = i != kRootState && !state.isPseudo();
    const EntryWork inherited = machine.standsForAny(i) ? work[kRootState] : EntryWork{};
    require(state.startsTriggers == (isEntered && (work[i].exists || inherited.exists)), "a state's entry work");
    const bool hasTimers = isEntered && (work[i].hasTimers || inherited.hasTimers);
    require((state.entryCount != kNone) == hasTimers && (state.remembered != kNone) == state.isHistory(),
            "a state's slots");
    if (hasTimers) slots.push_back({state.entryCount, 1});
    if (!state.isHistory()) continue;
    slots.push_back({state.remembered, rangeOf(state.parent + 1, machine.states[state.parent].end).wordCount()});
  }
  require(machine.hasRegions == hasRegions, "a machine's regions");

  // Then the slots of the transitions, and of the machine as a whole.
  for (const Transition& transition : machine.transitions) {
    if (transition.trigger == Trigger::When) slots.push_back({transition.latch, 1});
  }
  slots.push_back({machine.sets, Machine::kStateSets * words + (hasRegions ? leafCount : 1)});
  slots.push_back({machine.firings, machine.transitions.size()});
  if (hasPseudostates) slots.push_back({machine.approach, machine.approachWords()});
  return slots;
}

}  // namespace arche::verifier
