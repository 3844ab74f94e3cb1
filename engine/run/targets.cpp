// What a transition will enter: its targets, the states around them, their defaults, and the way through choices and
// histories. All of it is settled before the `state` event, so before any `on-enter`.
#include "engine/base/text.h"
#include "engine/run/run.h"

namespace arche {
namespace {

// Gives up entering the states inside `outer`, and so the actions of their histories' defaults.
void forgetEntries(const Machine& machine, const StateSet& entering, const StateSet& untested, Index outer) {
  const Index end = machine.states[outer].end;
  entering.removeRange(outer + 1, end);
  untested.forEach(outer + 1, end, [&](Index state) {
    if (machine.states[state].isHistory()) untested.remove(state);
  });
}

}  // namespace

void Run::beginStart(Activity& activity) {
  const Machine& machine = activity.component->machine;
  statesAt(activity, machine.active).add(kRootState);
  markTarget(activity, machine.states[kRootState].initial);
  activity.selectedCount = 0;
  activity.gotoDomain = kNone;
  activity.phase = Phase::Resolve;
}

void Run::beginGoto(Activity& activity, Index target) {
  countStep(activity.part);
  // A `goto` in an `on-enter` ends a transition whose states the trace has already shown.
  if (activity.phase == Phase::Enter) endStep(activity);
  const Machine& machine = activity.component->machine;
  const Index end = sizeOf(machine.states);
  // With regions, the current leaf is the one nearest to the target.
  Index domain = kRootState;
  statesAt(activity, machine.shown).forEach(0, end, [&](Index leaf) {
    domain = std::max(domain, machine.domainOf(leaf, target));
  });
  forgetEntries(machine, statesAt(activity, machine.entering), statesAt(activity, machine.untested), kRootState);
  settleLatches(activity);
  activity.gotoDomain = domain;
  activity.gotoTarget = target;
  activity.selectedCount = 0;
  activity.nextAction = 0;
  activity.phase = Phase::Exit;
}

void Run::resolveTargets(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const Slot* selected = dataOf(activity, machine.selected);
  bool moves = activity.selectedCount == 0;
  for (Index i = 0; i < activity.selectedCount; ++i) {
    const Index target = machine.transitions[static_cast<Index>(selected[i])].target;
    if (target == kNone) continue;
    moves = true;
    markTarget(activity, target);
  }
  if (activity.selectedCount == 0 && activity.gotoDomain != kNone) {
    // An abandoned transition may have left other regions half way; they go back to, or on to, their shown leaves.
    statesAt(activity, machine.shown).forEach(0, kNone, [&](Index leaf) {
      if (!machine.isInside(leaf, activity.gotoDomain)) markPath(activity, leaf);
    });
    markTarget(activity, activity.gotoTarget);
  }
  if (!moves) {
    activity.phase = Phase::Untriggered;
    return;
  }
  for (Index pseudostate = markDefaults(activity); pseudostate != kNone; pseudostate = markDefaults(activity)) {
    if (takeBranch(activity, pseudostate)) return;
    recoverFromChoice(activity, pseudostate);
  }
  showNewLeaves(activity);
  activity.phase = Phase::Enter;
}

void Run::markTarget(Activity& activity, Index target) {
  const Machine& machine = activity.component->machine;
  const State& state = machine.states[target];
  if (!state.isHistory()) return markPath(activity, target);

  const StateSet memory = statesAt(activity, state.memory);
  if (memory.firstFrom(0) == kNone) {
    if (!state.transitions.empty()) return markPath(activity, target);
    const Index initial = machine.states[state.parent].initial;
    if (initial != kNone && !machine.states[initial].isHistory()) return markPath(activity, initial);
    // The first state of the parent that is no pseudostate.
    Index child = state.parent + 1;
    while (machine.states[child].isPseudo()) ++child;
    return markPath(activity, child);
  }
  memory.forEach(0, kNone, [&](Index remembered) {
    while (state.kind == StateKind::ShallowHistory && machine.states[remembered].parent != state.parent) {
      remembered = machine.states[remembered].parent;
    }
    markPath(activity, remembered);
  });
}

// Marks the state and those around it that are not active.
void Run::markPath(Activity& activity, Index state) {
  const Machine& machine = activity.component->machine;
  const StateSet active = statesAt(activity, machine.active);
  const StateSet entering = statesAt(activity, machine.entering);
  for (; !active.has(state); state = machine.states[state].parent) entering.add(state);
}

// Completes the marked states down to leaves. Gives the first pseudostate that is in the way, or kNone.
Index Run::markDefaults(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const StateSet entering = statesAt(activity, machine.entering);
  for (Index next = entering.firstFrom(0); next != kNone; next = entering.firstFrom(next + 1)) {
    const State& state = machine.states[next];
    if (state.kind == StateKind::Leaf) continue;
    if (state.isPseudo()) return next;
    if (state.kind == StateKind::Compound) {
      if (entering.firstFrom(next + 1) >= state.end) markTarget(activity, state.initial);
      continue;
    }
    // A pseudostate of a parallel state decides what its regions enter, so it comes before their defaults.
    for (Index child = next + 1; child < state.end; child = machine.states[child].end) {
      if (!machine.states[child].isPseudo()) entering.add(child);
      if (machine.states[child].isPseudo() && entering.has(child)) return child;
    }
  }
  return kNone;
}

bool Run::takeBranch(Activity& activity, Index pseudostate) {
  countStep(activity.part);
  const Machine& machine = activity.component->machine;
  const Index branch = firstEnabled(activity, pseudostate, Trigger::None, kNone);
  if (branch == kNone) return false;
  const Index domain = machine.transitions[branch].domain;
  forgetEntries(machine, statesAt(activity, machine.entering), statesAt(activity, machine.untested), domain);
  noteApproach(activity);
  selectOnly(activity, branch);
  return true;
}

// A branch replaces the transitions under way. They are kept, so that a chart can show the whole way.
void Run::noteApproach(Activity& activity) {
  const Machine& machine = activity.component->machine;
  const Slot* selected = dataOf(activity, machine.selected);
  const StateSet approach(dataOf(activity, machine.approach), machine.approachWords());
  const bool goesOn = activity.selectedCount > 0 && machine.isBranch(static_cast<Index>(selected[0]));
  if (!goesOn) approach.removeRange(0, kNone);
  for (Index i = 0; i < activity.selectedCount; ++i) approach.add(static_cast<Index>(selected[i]));
}

// The machine enters again what it left on the way to the choice.
void Run::recoverFromChoice(Activity& activity, Index choice) {
  const Machine& machine = activity.component->machine;
  const State& state = machine.states[choice];
  const Index place = machine.transitions[state.transitions.front()].place;
  const std::string text = concat("no guard of the choice ", state.name, " holds; give it an `[else]` branch");
  const StateSet shown = statesAt(activity, machine.shown);
  if (shown.firstFrom(0) == kNone) endRun(activity.part, place, text);
  report(TraceKind::Error, activity.part, place, text);

  Index around = choice;
  while (!statesAt(activity, machine.active).has(around)) around = machine.states[around].parent;
  const Index end = machine.states[around].end;
  forgetEntries(machine, statesAt(activity, machine.entering), statesAt(activity, machine.untested), around);
  shown.forEach(around, end, [&](Index leaf) { markPath(activity, leaf); });
}

}  // namespace arche
