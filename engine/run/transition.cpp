// A transition, phase by phase: exits, actions, the `state` event, entries. Its progress is kept in the part's sets of
// states, so it can stop at any body that waits and be abandoned by any `goto`.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/run.h"

namespace arche {
namespace {

// As in SCXML, the action of a history's default runs after its parent's `on-enter`. Until then the history stays in
// the `untested` set. A default that leads to a choice cannot wait, since the choice's guards must see its effects.
bool actsOnEntry(const Machine& machine, const Transition& transition) {
  return machine.states[transition.source].isHistory() && !machine.states[transition.target].isPseudo();
}

Index takeEntryAction(const Machine& machine, const StateSet& untested, Index parent) {
  for (const Index history : machine.states[parent].histories) {
    if (!untested.has(history)) continue;
    untested.remove(history);
    return machine.transitions[machine.states[history].transitions.front()].action;
  }
  return kNone;
}

}  // namespace

// Gives false when a body waits.
bool Run::continueTransition(Activity& activity) {
  while (activity.phase != Phase::Settled) {
    if (activity.phase == Phase::Exit && !exitStates(activity)) return false;
    if (activity.phase == Phase::Action && !runActions(activity)) return false;
    if (activity.phase == Phase::Resolve) resolveTargets(activity);
    if (activity.phase == Phase::Enter && !enterStates(activity)) return false;
    if (activity.phase == Phase::Untriggered) finishTransition(activity);
  }
  return true;
}

bool Run::exitStates(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const StateSet active = statesAt(activity, machine.active);
  const Slot* selected = dataOf(activity, machine.selected);
  while (activity.phase == Phase::Exit) {
    Index innermost = kRootState;
    const auto consider = [&](Index domain) {
      const Index state = domain == kNone ? kRootState : active.lastBefore(machine.states[domain].end);
      if (state > domain) innermost = std::max(innermost, state);
    };
    if (activity.selectedCount == 0) consider(activity.gotoDomain);
    for (Index i = 0; i < activity.selectedCount; ++i) {
      consider(machine.transitions[static_cast<Index>(selected[i])].domain);
    }
    if (innermost == kRootState) {
      activity.phase = Phase::Action;
      break;
    }
    const State& state = machine.states[innermost];
    active.remove(innermost);
    if (!state.histories.empty()) remember(activity, innermost);
    if (state.onExit != kNone && !runInJob(activity, state.onExit)) return false;
  }
  return true;
}

void Run::remember(Activity& activity, Index state) {
  const Machine& machine = activity.component->machine;
  const StateSet shown = statesAt(activity, machine.shown);
  const Index end = machine.states[state].end;
  for (const Index history : machine.states[state].histories) {
    const StateSet memory = statesAt(activity, machine.states[history].memory);
    memory.removeRange(state, end);
    shown.forEach(state, end, [&](Index leaf) { memory.add(leaf); });
  }
}

bool Run::runActions(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const Slot* selected = dataOf(activity, machine.selected);
  while (activity.nextAction < activity.selectedCount) {
    const Transition& transition = machine.transitions[static_cast<Index>(selected[activity.nextAction++])];
    if (transition.action == kNone) continue;
    if (actsOnEntry(machine, transition)) {
      statesAt(activity, machine.untested).add(transition.source);
      continue;
    }
    if (!runInJob(activity, transition.action)) return false;
    if (activity.phase != Phase::Action) return true;
  }
  activity.phase = Phase::Resolve;
  return true;
}

void Run::showNewLeaves(Activity& activity) {
  const Machine& machine = activity.component->machine;
  std::vector<Slot>& values = scratch_.record;
  if (tracing_) {
    values.clear();
    appendShownLeaves(activity, values);
  }
  const Index left = sizeOf(values);
  const Slot* active = dataOf(activity, machine.active);
  const Slot* entering = dataOf(activity, machine.entering);
  Slot* shown = dataOf(activity, machine.shown);
  for (Index i = 0; i < machine.leaves.size(); ++i) shown[i] = (active[i] | entering[i]) & machine.leaves[i];
  work_ += sizeOf(machine.leaves) - 1;
  if (!traces()) return;

  appendShownLeaves(activity, values);
  const Index entered = sizeOf(values) - left;
  const Slot* selected = dataOf(activity, machine.selected);
  values.insert(values.end(), selected, selected + activity.selectedCount);
  sink_->write({now_, TraceKind::State, activity.part, left, entered, kNone, 0, values, {}});
}

bool Run::enterStates(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const StateSet entering = statesAt(activity, machine.entering);
  for (Index next = entering.firstFrom(0); next != kNone; next = entering.firstFrom(next)) {
    const State& state = machine.states[next];
    if (const Index action = takeEntryAction(machine, statesAt(activity, machine.untested), state.parent);
        action != kNone) {
      if (!runInJob(activity, action)) return false;
      if (activity.phase != Phase::Enter) return true;
    }
    entering.remove(next);
    statesAt(activity, machine.active).add(next);
    if (state.hasEntryWork) startEntryWork(activity, next);
    if (state.onEnter != kNone && !runInJob(activity, state.onEnter)) return false;
    if (activity.phase != Phase::Enter) return true;
  }
  activity.phase = Phase::Untriggered;
  return true;
}

void Run::startEntryWork(Activity& activity, Index stateIndex) {
  const Machine& machine = activity.component->machine;
  const State& state = machine.states[stateIndex];
  if (state.memory != kNone) ++*dataOf(activity, state.memory);
  const auto start = [&](Index source) {
    for (const Index index : machine.states[source].transitions) {
      const Transition& transition = machine.transitions[index];
      switch (transition.trigger) {
        case Trigger::After:
          startTimer(activity, stateIndex, index);
          break;
        case Trigger::When:
          if (Slot& latch = *dataOf(activity, transition.latch); latch == kFired) latch = kArmed;
          break;
        case Trigger::None:
          statesAt(activity, machine.untested).add(source);
          break;
        case Trigger::Never:
          noteOnce(activity.part, transition.unsimulated);
          break;
        case Trigger::Message:
          break;
      }
    }
  };
  start(stateIndex);
  // `*` stands for the present top-level state.
  if (state.parent == kRootState) start(kRootState);
}

void Run::startTimer(Activity& activity, Index state, Index transitionIndex) {
  const Machine& machine = activity.component->machine;
  const Transition& transition = machine.transitions[transitionIndex];
  Time delay = 0;
  if (transition.delayFunction != kNone) {
    const Outcome outcome = call({activity, activity.job}, transition.delayFunction);
    if (outcome.kind != Outcome::Kind::Returned) return;
    delay = outcome.value;
  } else {
    const Index offset = offsetOf(transition.delay);
    delay = spaceOf(transition.delay) == Space::Part ? *dataOf(activity, offset) : program_->constants[offset];
  }
  if (delay < 0) {
    return report(TraceKind::Error, activity.part, transition.place,
                  concat("the delay of this `after` is negative: ", durationText(delay)));
  }
  const auto entries = static_cast<Index>(*dataOf(activity, machine.states[state].memory));
  schedule({later(now_, delay), Happening::Timeout, activity.part, transitionIndex, entries, state});
}

void Run::finishTransition(Activity& activity) {
  const Machine& machine = activity.component->machine;
  activity.phase = Phase::Settled;
  activity.firedCount = activity.selectedCount;
  settleLatches(activity);
  endStep(activity);
  if (machine.hasUntriggered && select(activity, Trigger::None)) countStep(activity.part);
}

void Run::settleLatches(Activity& activity) {
  const Machine& machine = activity.component->machine;
  for (const Index index : machine.whens) {
    if (Slot& latch = *dataOf(activity, machine.transitions[index].latch); latch == kJustFired) latch = kFired;
  }
}

}  // namespace arche
