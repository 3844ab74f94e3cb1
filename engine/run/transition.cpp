// A transition, phase by phase: exits, actions, the `state` record, entries. A function here that gives a bool gives
// false when a body has stopped to wait or to run `goto`.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/machines.h"

namespace arche {
namespace {

// A history stays in the `untested` set until the action of its default has run.
Index takeEntryAction(const Machine& machine, const StateSet& untested, Index parent) {
  for (const Index history : machine.states[parent].histories) {
    if (!untested.has(history)) continue;
    untested.remove(history);
    return machine.transitions[machine.states[history].transitions.front()].action;
  }
  return kNone;
}

}  // namespace

[[gnu::noinline, gnu::flatten]] bool Machines::advance(PartState& part) {
  if (part.transition.selectedCount != 1 || part.machine().tables.wordCount != 1) return advanceAnySize(part);
  const Sets sets(state_, part, 1);
  return advance(part, sets, UsualSizes{sets.selectedRow(0)});
}

[[gnu::noinline, gnu::flatten]] bool Machines::advanceAnySize(PartState& part) {
  return advance(part, Sets(state_, part), AnySizes{part.transition.selectedCount});
}

// The phases, in order. A transition that has stopped at a body comes back in at its phase.
template <typename Sizes>
bool Machines::advance(PartState& part, Sets sets, Sizes sizes) {
  TransitionProgress& progress = part.transition;
  if (progress.phase == Phase::Exit) {
    if (!exitStates(part, sets, sizes)) return false;
    progress.phase = Phase::Action;
    progress.doneCount = 0;
  }

  if (progress.phase == Phase::Action) {
    if (!runActions(part, sets, sizes)) return false;

    // Mark what is to be entered. With no target, no state changes. If the way down leads through a pseudostate, its
    // branch begins as a transition of its own, and the entries are left to that one.
    if (sizes.knownEntries() != 0) {
      sets.entering().word(0) = sizes.knownEntries();
    } else if (!markTargets(part, sets, sizes)) {
      finish(part);
      return true;
    } else if (!completeTargets(part)) {
      return true;
    }
    commitLeaves(part, sets);
    progress.phase = Phase::Enter;
    progress.word = 0;
  }

  if (!enterStates<Sizes>(part, sets)) return false;
  finish(part);
  return true;
}

void Machines::beginExits(TransitionProgress& progress) {
  progress.phase = Phase::Exit;
  progress.doneCount = 0;
  progress.word = kNone;
}

// States are left in the reverse of the order written, so the last domain comes first.
template <typename Sizes>
bool Machines::exitStates(PartState& part, Sets sets, Sizes sizes) {
  TransitionProgress& progress = part.transition;
  const Index count = sizes.count;
  if (count == 0) return exitRange<Sizes>(part, sets, sets.tables().states[progress.gotoDomain].inside);
  for (; progress.doneCount + 1 < count && count > 1; ++progress.doneCount) {
    if (!exitRange<Sizes>(part, sets, sizes.row(sets, count - 1 - progress.doneCount).exits)) return false;
  }
  return exitRange<Sizes>(part, sets, sizes.row(sets, 0).exits);
}

template <typename Sizes>
bool Machines::exitRange(PartState& part, Sets sets, const StateRange& range) {
  for (Index word = Sizes::word(std::min(range.lastWord, part.transition.word));;) {
    const bool isFirstWord = word == Sizes::word(range.firstWord);
    std::uint64_t& active = sets.active().word(word);
    const std::uint64_t leaving = active & (isFirstWord ? range.firstMask : range.maskOf(word));
    const std::uint64_t withWork = leaving & sets.tables().masks[word].withExitWork;
    if (withWork == 0) {
      active ^= leaving;
      if (isFirstWord) return true;
      --word;
      continue;
    }

    // Leave the last state that has something to do, along with all those after it.
    const Index state = lastIn(word, withWork);
    active ^= leaving & bitsFrom(state);
    part.transition.word = word;
    if (!exit(part, state)) return false;
  }
}

// Has the state's histories remember its leaves, and runs its `on-exit`.
[[gnu::noinline]] bool Machines::exit(PartState& part, Index state) {
  const Machine& machine = part.machine();
  const Sets sets(state_, part);
  const StateRange& range = machine.tables.states[state].inside;
  for (const Index history : machine.states[state].histories) {
    const StateSet remembered = sets.remembered(machine.states[history]);
    for (Index word = range.firstWord; word <= range.lastWord; ++word) {
      remembered.word(word - range.firstWord) = sets.currentLeaves().word(word) & range.maskOf(word);
    }
  }
  return bodies_.run(part, machine.states[state].onExit);
}

template <typename Sizes>
bool Machines::runActions(PartState& part, Sets sets, Sizes sizes) {
  TransitionProgress& progress = part.transition;
  for (Index i = progress.doneCount; i < sizes.count; ++i) {
    const TransitionRow& row = sizes.row(sets, i);
    progress.doneCount = i + 1;
    if (row.actsOnEntry) [[unlikely]] {
      sets.untested().add(sets.selected(i).source);
    } else if (!bodies_.run(part, row.action)) [[unlikely]] {
      return false;
    }
  }
  return true;
}

// Marks the way down to each target, and gives whether there is any.
template <typename Sizes>
bool Machines::markTargets(PartState& part, Sets sets, Sizes sizes) {
  const Index count = sizes.count;
  bool hasTarget = count == 0;
  if (count == 0) markGoto(part);
  for (Index i = 0; i < count; ++i) {
    const TransitionRow& row = sizes.row(sets, i);
    if (row.target == kNone) continue;
    hasTarget = true;
    markTarget(part, row.target);
  }
  return hasTarget;
}

// The targets are known, so the machine now counts as being in them, and the trace says so.
void Machines::commitLeaves(PartState& part, Sets sets) {
  if (tracer_.count()) [[unlikely]]
    traceChange(part);
  for (Index word = 0; word < sets.wordCount(); ++word) sets.currentLeaves().word(word) = sets.leavesToCome(word);
  state_.counts.work += sets.wordCount() - 1;
}

[[gnu::noinline]] void Machines::traceChange(const PartState& part) {
  const Sets sets(state_, part);
  leavesBefore_.clear();
  sets.appendCurrentLeaves(leavesBefore_);
  leavesAfter_.clear();
  for (Index word = 0; word < sets.wordCount(); ++word) {
    for (std::uint64_t bits = sets.leavesToCome(word); bits != 0; bits &= bits - 1)
      leavesAfter_.push_back(firstIn(word, bits));
  }
  const std::span<const Slot> selected(sets.selected(), part.transition.selectedCount);
  Index cause = selected.empty() ? kNone : static_cast<Index>(selected[0]);
  if (cause != kNone && part.machine().isBranch(cause)) {
    cause = kNone;
    sets.approach().forEach([&](Index earlier) {
      if (cause == kNone && !part.machine().isBranch(earlier)) cause = earlier;
    });
  }
  tracer_.writeCounted(part.index, trace::StateChange{leavesBefore_, leavesAfter_, selected, cause});
}

// States are entered in the order written.
template <typename Sizes>
bool Machines::enterStates(PartState& part, Sets sets) {
  for (Index word = Sizes::word(part.transition.word); word < sets.wordCount();) {
    std::uint64_t& entering = sets.entering().word(word);
    const std::uint64_t withWork = entering & sets.tables().masks[word].withEntryWork;
    if (withWork == 0) {
      sets.active().word(word) |= std::exchange(entering, 0);
      ++word;
      continue;
    }

    // Enter all the states before the first that has something to do, and then that one.
    const Index state = firstIn(word, withWork);
    sets.active().word(word) |= entering & ~bitsFrom(state);
    entering &= bitsFrom(state);
    part.transition.word = word;
    if (!enter(part, state)) return false;
  }
  return true;
}

// Enters a state and runs its `on-enter`. If the action of a history's default must come first, it runs only that, and
// the state stays marked.
[[gnu::noinline, gnu::flatten]] bool Machines::enter(PartState& part, Index index) {
  const Machine& machine = part.machine();
  const Sets sets(state_, part);
  const State& state = machine.states[index];
  if (const Index action = takeEntryAction(machine, sets.untested(), state.parent); action != kNone)
    return bodies_.run(part, action);
  sets.entering().remove(index);
  sets.active().add(index);
  if (state.isFinal && machine.tables.hasJoins) [[unlikely]]
    noteDone(part, index);
  if (state.startsTriggers) {
    // Counting the entry cancels the timeouts of the one before.
    if (state.entryCount != kNone) ++sets.entryCount(index);
    startTriggers(part, index, index);
    // `*` stands for the present top-level state.
    if (machine.standsForAny(index) && !machine.states[kRootState].transitions.empty())
      startTriggers(part, index, kRootState);
  }
  return bodies_.run(part, state.onEnter);
}

void Machines::startTriggers(PartState& part, Index entered, Index source) {
  const Machine& machine = part.machine();
  const Sets sets(state_, part);
  for (const Index index : machine.states[source].transitions) {
    const Transition& transition = machine.transitions[index];
    switch (transition.trigger) {
      case Trigger::After:
        startTimer(part, entered, index);
        break;
      case Trigger::When:
        if (Slot& latch = sets.latch(transition); latch != part.transition.serial) latch = kArmed;
        break;
      case Trigger::None:
        sets.untested().add(source);
        break;
      case Trigger::Never:
        tracer_.noteUnsimulated(part.index, transition.unsimulated);
        break;
      case Trigger::Message:
      case Trigger::Done:
        break;
    }
  }
}

void Machines::startTimer(PartState& part, Index entered, Index transition) {
  const Transition& after = part.machine().transitions[transition];
  const Slot* const space = spaceOf(after.delay) == Space::Part ? state_.dataOf(part) : program_.constants.data();
  const std::optional<Time> delay =
      after.delayFunction == kNone ? space[offsetOf(after.delay)] : bodies_.evaluate(part, after.delayFunction);
  if (!delay) return;
  if (*delay < 0) {
    return tracer_.error(part.index, after.place,
                         concat("the delay of this `after` is negative: ", durationText(*delay)));
  }
  const auto generation = static_cast<Index>(Sets(state_, part).entryCount(entered));
  scheduler_.schedule(later(state_.now, *delay), part.index, event::Timeout{transition, entered, generation});
}

void Machines::finish(PartState& part) {
  TransitionProgress& progress = part.transition;
  progress.phase = Phase::Settled;
  progress.lastCount = progress.selectedCount;
  ++progress.serial;
  tracer_.endStep(part);
  if (part.machine().tables.hasUntriggered) [[unlikely]]
    selectUntriggered(part);
}

}  // namespace arche
