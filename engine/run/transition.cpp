// A transition, phase by phase: exits, actions, the `state` record, entries. Each `next…` function goes as far as a
// body and gives it, or gives kNone when its phase is over.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/machines.h"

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

Index Machines::nextBody(PartState& part) {
  // One pass takes a transition to its end. A branch, or a transition with no trigger, begins another.
  const Phase& phase = part.transition.phase;
  do {
    if (phase == Phase::Exit) {
      if (const Index body = nextExit(part); body != kNone) return body;
    }
    if (phase == Phase::Action) {
      if (const Index body = nextAction(part); body != kNone) return body;
    }
    if (phase == Phase::Resolve) resolveTargets(part);
    if (phase == Phase::Enter) {
      if (const Index body = nextEntry(part); body != kNone) return body;
    }
    if (phase == Phase::Finish) finish(part);
  } while (phase != Phase::Settled);
  return kNone;
}

void Machines::beginExits(TransitionProgress& progress) {
  progress.phase = Phase::Exit;
  progress.doneCount = 0;
  progress.word = kNone;
}

// States are left in the reverse of the order written, so the last domain comes first.
Index Machines::nextExit(PartState& part) {
  TransitionProgress& progress = part.transition;
  const Index count = progress.selectedCount;
  do {
    const Index domain =
        count == 0 ? progress.gotoDomain : Configuration(state_, part).selected(count - 1 - progress.doneCount).domain;
    if (domain == kNone) continue;
    if (const Index body = nextExitInside(part, domain); body != kNone) return body;
  } while (++progress.doneCount < count);
  progress.phase = Phase::Action;
  progress.doneCount = 0;
  return kNone;
}

Index Machines::nextExitInside(PartState& part, Index domain) {
  const Machine& machine = part.machine();
  const StateSet active = Configuration(state_, part).active();
  const StateRange& range = machine.tables.states[domain].inside;
  for (Index word = std::min(range.lastWord, part.transition.word);;) {
    const std::uint64_t leaving = active.word(word) & range.maskOf(word);
    const std::uint64_t withWork = leaving & machine.tables.masks[word].withExitWork;
    if (withWork == 0) {
      active.word(word) &= ~leaving;
      if (word-- == range.firstWord) return kNone;
      continue;
    }

    // Leave the last state that has something to do, along with all those after it.
    const Index index = lastIn(word, withWork);
    active.word(word) &= ~(leaving & bitsFrom(index));
    const State& state = machine.states[index];
    if (!state.histories.empty()) fillHistories(part, index);
    part.transition.word = word;
    if (state.onExit != kNone) return state.onExit;
  }
}

[[gnu::noinline]] void Machines::fillHistories(const PartState& part, Index state) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  const StateRange& range = machine.tables.states[state].inside;
  for (const Index history : machine.states[state].histories) {
    const StateSet remembered = configuration.remembered(machine.states[history]);
    for (Index word = range.firstWord; word <= range.lastWord; ++word) {
      remembered.word(word - range.firstWord) = configuration.currentLeaves().word(word) & range.maskOf(word);
    }
  }
}

Index Machines::nextAction(PartState& part) {
  TransitionProgress& progress = part.transition;
  const Configuration configuration(state_, part);
  while (progress.doneCount < progress.selectedCount) {
    const Transition& transition = configuration.selected(progress.doneCount++);
    if (transition.action == kNone) continue;
    if (!actsOnEntry(part.machine(), transition)) return transition.action;
    configuration.untested().add(transition.source);
  }
  progress.phase = Phase::Resolve;
  return kNone;
}

// The targets are known, so the machine now counts as being in them, and the trace says so.
void Machines::commitLeaves(PartState& part) {
  const MachineTables& tables = part.machine().tables;
  const Configuration configuration(state_, part);
  const auto listLeaves = [&](std::vector<Slot>& leaves) {
    leaves.clear();
    configuration.appendCurrentLeaves(leaves);
    return std::span<const Slot>(leaves);
  };
  if (tracer_.wantsEverything()) [[unlikely]]
    listLeaves(leavesBefore_);
  for (Index word = 0; word < tables.wordCount; ++word) {
    configuration.currentLeaves().word(word) =
        (configuration.active().word(word) | configuration.entering().word(word)) & tables.masks[word].leaves;
  }
  state_.counts.work += tables.wordCount - 1;
  tracer_.write(part.index, [&] {
    return trace::StateChange{
        leavesBefore_, listLeaves(leavesAfter_), {configuration.selected(), part.transition.selectedCount}};
  });
  part.transition.phase = Phase::Enter;
  part.transition.word = 0;
}

// States are entered in the order written.
Index Machines::nextEntry(PartState& part) {
  const MachineTables& tables = part.machine().tables;
  const Configuration configuration(state_, part);
  for (Index word = part.transition.word; word < tables.wordCount;) {
    // Enter every state before the first that has something to do. With none, that is the whole word.
    std::uint64_t& entering = configuration.entering().word(word);
    const std::uint64_t withWork = entering & tables.masks[word].withEntryWork;
    const std::uint64_t before = entering & (withWork - 1) & ~withWork;
    configuration.active().word(word) |= before;
    entering &= ~before;
    if (withWork == 0) {
      ++word;
      continue;
    }
    part.transition.word = word;
    if (const Index body = enter(part, firstIn(word, withWork)); body != kNone) return body;
  }
  part.transition.phase = Phase::Finish;
  return kNone;
}

// Enters a state and gives its `on-enter`. If the action of a history's default must run first, it gives that instead.
Index Machines::enter(PartState& part, Index index) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  const State& state = machine.states[index];
  if (const Index action = takeEntryAction(machine, configuration.untested(), state.parent); action != kNone)
    return action;
  configuration.entering().remove(index);
  configuration.active().add(index);
  if (state.startsTriggers) {
    // Counting the entry cancels the timeouts of the one before.
    if (state.entryCount != kNone) ++configuration.entryCount(index);
    startTriggers(part, index, index);
    // `*` stands for the present top-level state.
    if (state.parent == kRootState) startTriggers(part, index, kRootState);
  }
  return state.onEnter;
}

[[gnu::noinline]] void Machines::startTriggers(PartState& part, Index entered, Index source) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  for (const Index index : machine.states[source].transitions) {
    const Transition& transition = machine.transitions[index];
    switch (transition.trigger) {
      case Trigger::After:
        startTimer(part, entered, index);
        break;
      case Trigger::When:
        if (Slot& latch = configuration.latch(transition); latch != part.transition.serial) latch = kArmed;
        break;
      case Trigger::None:
        configuration.untested().add(source);
        break;
      case Trigger::Never:
        tracer_.noteUnsimulated(part.index, transition.unsimulated);
        break;
      case Trigger::Message:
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
  const auto generation = static_cast<Index>(Configuration(state_, part).entryCount(entered));
  scheduler_.schedule(later(state_.now, *delay), part.index, event::Timeout{transition, entered, generation});
}

void Machines::finish(PartState& part) {
  TransitionProgress& progress = part.transition;
  progress.phase = Phase::Settled;
  progress.lastCount = progress.selectedCount;
  ++progress.serial;
  tracer_.endStep(part);
  if (part.machine().tables.hasUntriggered) selectUntriggered(part);
}

}  // namespace arche
