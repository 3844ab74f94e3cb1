// What a transition will enter: its targets, the states around them, their defaults, and the way through choices and
// histories. All of it is marked in the `entering` set before the `state` record, so before any `on-enter`.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/machines.h"

namespace arche {

[[gnu::noinline]] void Machines::start(PartState& part) {
  Sets(state_, part).active().add(kRootState);
  // It is like a `goto` to the initial state, with nothing to leave.
  part.transition.gotoDomain = kRootState;
  part.transition.gotoTarget = part.machine().states[kRootState].initial;
  beginExits(part.transition);
}

// The counts of entries stay, so a timeout from before is still cancelled when its state is entered again.
[[gnu::noinline]] void Machines::halt(PartState& part) {
  const Machine& machine = part.machine();
  const Sets sets(state_, part);
  for (const StateSet& set : {sets.active(), sets.entering(), sets.currentLeaves(), sets.untested()}) set.clear();
  for (const State& state : machine.states) {
    if (state.isHistory()) sets.remembered(state).clear();
  }
  part.transition = {.serial = part.transition.serial + 1};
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
  Sets(state_, part).currentLeaves().forEach([&](Index leaf) {
    progress.gotoDomain = std::max(progress.gotoDomain, part.machine().domainOf(leaf, target));
  });
  progress.gotoTarget = target;
  progress.selectedCount = 0;
  beginExits(progress);
}

// Goes on from the marked states down to leaves. Gives false when a pseudostate is in the way, and its branch has
// begun.
[[gnu::noinline]] bool Machines::completeTargets(PartState& part) {
  for (Index pseudostate = markDefaults(part); pseudostate != kNone; pseudostate = markDefaults(part)) {
    scheduler_.countStep(part.index);
    if (selectBranch(part, pseudostate)) {
      unmarkInside(part, Sets(state_, part).selected(0).domain);
      return false;
    }
    recoverFromChoice(part, pseudostate);
  }
  return true;
}

[[gnu::noinline]] void Machines::markGoto(PartState& part) {
  // An abandoned transition may have left other regions half way. They go back to, or on to, their current leaves.
  Sets(state_, part).currentLeaves().forEach([&](Index leaf) {
    if (!part.machine().isInside(leaf, part.transition.gotoDomain)) markPath(part, leaf);
  });
  markTarget(part, part.transition.gotoTarget);
}

[[gnu::noinline]] void Machines::markTarget(PartState& part, Index target) {
  part.machine().states[target].isHistory() ? markHistory(part, target) : markPath(part, target);
}

[[gnu::noinline]] void Machines::markHistory(PartState& part, Index history) {
  const Machine& machine = part.machine();
  const State& state = machine.states[history];
  const StateSet remembered = Sets(state_, part).remembered(state);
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
  const Sets sets(state_, part);
  for (; state != kNone; state = sets.tables().states[state].pathGoesOn) {
    sets.entering().word(wordOf(state)) |= sets.tables().states[state].path & ~sets.active().word(wordOf(state));
  }
}

// Completes the marked states down to leaves. Gives the first pseudostate that is in the way, or kNone.
Index Machines::markDefaults(PartState& part) {
  const Sets sets(state_, part);
  Index word = 0;
  do {
    // Each state marks only states after itself, so one pass meets them all.
    std::uint64_t wanted = ~sets.tables().masks[word].leaves;
    while (const std::uint64_t bits = sets.entering().word(word) & wanted) {
      const Index state = firstIn(word, bits);
      if (const Index pseudostate = markDefaultsInside(part, state); pseudostate != kNone) return pseudostate;
      wanted &= ~bitsUpTo(state);
    }
  } while (++word < sets.tables().wordCount);
  return kNone;
}

Index Machines::markDefaultsInside(PartState& part, Index index) {
  const Machine& machine = part.machine();
  const State& state = machine.states[index];
  const StateSet entering = Sets(state_, part).entering();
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
  const Sets sets(state_, part);
  const Index end = machine.states[outer].end;
  sets.entering().removeRange(outer + 1, end);
  sets.untested().forEach(outer + 1, end, [&](Index state) {
    if (machine.states[state].isHistory()) sets.untested().remove(state);
  });
}

// The machine enters again what it left on the way to the choice. At its start there is nothing to go back to.
void Machines::recoverFromChoice(PartState& part, Index choice) {
  const Machine& machine = part.machine();
  const Sets sets(state_, part);
  const State& state = machine.states[choice];
  const Index place = machine.transitions[state.transitions.front()].place;
  const std::string text = concat("no guard of the choice ", state.name, " holds; give it an `[else]` branch");
  if (sets.currentLeaves().empty()) tracer_.endRun(part.index, place, text);
  tracer_.error(part.index, place, text);

  Index around = choice;
  while (!sets.active().has(around)) around = machine.states[around].parent;
  unmarkInside(part, around);
  sets.currentLeaves().forEach(around, machine.states[around].end, [&](Index leaf) { markPath(part, leaf); });
}

}  // namespace arche
