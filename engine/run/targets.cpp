// What a transition will enter: its targets, the states around them, their defaults, and the way through choices and
// histories. All of it is marked in the `entering` set before the `state` record, so before any `on-enter`.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/machines.h"

namespace arche {

[[gnu::noinline]] void Machines::start(PartState& part) {
  Configuration(state_, part).active().add(kRootState);
  markTarget(part, part.machine().states[kRootState].initial);
  part.transition.selectedCount = 0;
  part.transition.phase = Phase::Resolve;
}

[[gnu::noinline]] void Machines::goTo(PartState& part, Index target) {
  scheduler_.countStep(part.index);
  TransitionProgress& progress = part.transition;
  // A `goto` in an `on-enter` ends a transition whose states the trace has already reported.
  if (progress.phase == Phase::Enter) tracer_.endStep(part);
  unmarkInside(part, kRootState);
  ++progress.serial;

  // It is a transition from the current leaf. With regions, that is the leaf nearest to the target.
  progress.gotoDomain = kRootState;
  Configuration(state_, part).currentLeaves().forEach([&](Index leaf) {
    progress.gotoDomain = std::max(progress.gotoDomain, part.machine().domainOf(leaf, target));
  });
  progress.gotoTarget = target;
  progress.selectedCount = 0;
  beginExits(progress);
}

void Machines::resolveTargets(PartState& part) {
  // Mark the way down to each target. If no transition has one, no state changes.
  TransitionProgress& progress = part.transition;
  bool moves = progress.selectedCount == 0;
  if (moves && progress.gotoTarget != kNone) markGoto(part);
  for (Index i = 0; i < progress.selectedCount; ++i) {
    const Index target = Configuration(state_, part).selected(i).target;
    if (target == kNone) continue;
    moves = true;
    markTarget(part, target);
  }
  if (!moves) {
    progress.phase = Phase::Finish;
    return;
  }

  // Go on down to leaves. A pseudostate's branch is a transition of its own, and comes back here after its action.
  for (;;) {
    const Index pseudostate = markDefaults(part);
    if (pseudostate == kNone) return commitLeaves(part);
    if (passThrough(part, pseudostate)) return;
  }
}

[[gnu::noinline]] void Machines::markGoto(PartState& part) {
  // An abandoned transition may have left other regions half way. They go back to, or on to, their current leaves.
  Configuration(state_, part).currentLeaves().forEach([&](Index leaf) {
    if (!part.machine().isInside(leaf, part.transition.gotoDomain)) markPath(part, leaf);
  });
  markTarget(part, part.transition.gotoTarget);
}

void Machines::markTarget(PartState& part, Index target) {
  part.machine().states[target].isHistory() ? markHistory(part, target) : markPath(part, target);
}

[[gnu::noinline]] void Machines::markHistory(PartState& part, Index history) {
  const Machine& machine = part.machine();
  const State& state = machine.states[history];
  const StateSet remembered = Configuration(state_, part).remembered(state);
  if (remembered.empty()) return markPath(part, machine.tables.states[history].fallback);

  const Index firstState = machine.tables.states[state.parent].inside.firstWord * 64;
  remembered.forEach([&](Index offset) {
    // A deep history goes back to the leaf itself, a shallow one only to the child of its parent that holds the leaf.
    Index target = firstState + offset;
    while (state.kind == StateKind::ShallowHistory && machine.states[target].parent != state.parent) {
      target = machine.states[target].parent;
    }
    markPath(part, target);
  });
}

// Marks the state and those around it that are not active.
void Machines::markPath(PartState& part, Index state) {
  const Configuration configuration(state_, part);
  for (; !configuration.active().has(state); state = part.machine().states[state].parent) {
    configuration.entering().add(state);
  }
}

// Completes the marked states down to leaves. Gives the first pseudostate that is in the way, or kNone.
Index Machines::markDefaults(PartState& part) {
  const MachineTables& tables = part.machine().tables;
  const StateSet entering = Configuration(state_, part).entering();
  for (Index word = 0; word < tables.wordCount; ++word) {
    // Each state marks only states after itself, so one pass meets them all.
    std::uint64_t wanted = ~tables.masks[word].leaves;
    while (const std::uint64_t bits = entering.word(word) & wanted) {
      const Index state = firstIn(word, bits);
      if (const Index pseudostate = markDefaultsInside(part, state); pseudostate != kNone) return pseudostate;
      wanted &= ~bitsUpTo(state);
    }
  }
  return kNone;
}

[[gnu::noinline]] Index Machines::markDefaultsInside(PartState& part, Index index) {
  const Machine& machine = part.machine();
  const State& state = machine.states[index];
  const StateSet entering = Configuration(state_, part).entering();
  if (state.isPseudo()) return index;
  if (state.kind == StateKind::Compound) {
    if (entering.firstBetween(index + 1, state.end) == kNone) markTarget(part, state.initial);
    return kNone;
  }
  // A pseudostate of a parallel state decides what its regions enter, so it comes before their defaults.
  for (Index child = index + 1; child < state.end; child = machine.states[child].end) {
    if (!machine.states[child].isPseudo()) entering.add(child);
    if (machine.states[child].isPseudo() && entering.has(child)) return child;
  }
  return kNone;
}

// Gives up entering the states inside `outer`, and so the actions of their histories' defaults.
void Machines::unmarkInside(PartState& part, Index outer) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  const Index end = machine.states[outer].end;
  configuration.entering().removeRange(outer + 1, end);
  configuration.untested().forEach(outer + 1, end, [&](Index state) {
    if (machine.states[state].isHistory()) configuration.untested().remove(state);
  });
}

// Begins one of the pseudostate's branches. When none is enabled, it marks other targets and gives false.
[[gnu::noinline]] bool Machines::passThrough(PartState& part, Index pseudostate) {
  scheduler_.countStep(part.index);
  if (!selectBranch(part, pseudostate)) {
    recoverFromChoice(part, pseudostate);
    return false;
  }
  unmarkInside(part, Configuration(state_, part).selected(0).domain);
  return true;
}

// The machine enters again what it left on the way to the choice. At its start there is nothing to go back to.
void Machines::recoverFromChoice(PartState& part, Index choice) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  const State& state = machine.states[choice];
  const Index place = machine.transitions[state.transitions.front()].place;
  const std::string text = concat("no guard of the choice ", state.name, " holds; give it an `[else]` branch");
  if (configuration.currentLeaves().empty()) tracer_.endRun(part.index, place, text);
  tracer_.error(part.index, place, text);

  Index around = choice;
  while (!configuration.active().has(around)) around = machine.states[around].parent;
  unmarkInside(part, around);
  configuration.currentLeaves().forEach(around, machine.states[around].end, [&](Index leaf) { markPath(part, leaf); });
}

}  // namespace arche
