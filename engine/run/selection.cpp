// Which transitions fire. As in SCXML, each active leaf offers the first enabled transition on the way from it
// outwards, and then conflicts between regions are settled.
#include <algorithm>

#include "engine/run/inlining.h"
#include "engine/run/machines.h"
#include "engine/run/reaction_lowering.h"
#include "engine/vm/codegen/body_compiler.h"

namespace arche {

// Gives whether any transition is selected, and if so begins it.
template <Occasion Why>
bool Machines::select(PartState& part, Index message) {
  const Sets sets(state_, part);
  part.transition.selectedCount = 0;
  hasTried_ = false;
  for (Index word = 0; word < sets.wordCount(); ++word) {
    for (std::uint64_t leaves = sets.leavesToAsk(word, Why); leaves != 0; leaves &= leaves - 1) {
      const TransitionRow* found = selectFromLeaf<Why>(part, sets, firstIn(word, leaves), message, true);
      if (found != nullptr) add(part, found->number);
    }
  }
  if (part.transition.selectedCount == 0) return false;
  beginExits(part.transition);
  return true;
}

// `hasRivals` says that other leaves may be asked too.
template <Occasion Why>
const TransitionRow* Machines::selectFromLeaf(PartState& part, Sets sets, Index leaf, Index message, bool hasRivals) {
  Index from = leaf;
  do {
    const CandidateList& list = sets.tables().states[from].candidates[static_cast<std::size_t>(Why)];
    // Regions share the states around them, whose guards must be read only once.
    if (hasRivals && list.isShared && !isFirstTry(sets.machine(), list.source)) return nullptr;
    if (const TransitionRow* found = firstEnabled<Why>(part, sets, list, message)) return found;
    from = list.outer;
  } while (from != kNone);
  return nullptr;
}

template <Occasion Why>
const TransitionRow* Machines::firstEnabled(PartState& part, Sets sets, const CandidateList& list, Index message) {
  if constexpr (Why == Occasion::Entry) {
    // A transition with no trigger has one chance for each entry of its source.
    if (!sets.untested().has(list.source)) return nullptr;
    sets.untested().remove(list.source);
  }
  Index i = list.first;
  do {
    const TransitionRow& candidate = sets.tables().candidates[i];
    if (Why == Occasion::Message && candidate.message != message) continue;
    if (Why == Occasion::When && sets.latch(sets.machine().transitions[candidate.number]) != kArmed) continue;
    if (!candidate.isConditional) return &candidate;
    if (guardHolds(part, candidate.number)) return &candidate;
    if (Why == Occasion::Message && tracer_.wantsEverything()) declined_.push_back(candidate.number);
  } while (++i != list.end);
  return nullptr;
}

[[gnu::noinline]] bool Machines::isFirstTry(const Machine& machine, Index state) {
  if (!std::exchange(hasTried_, true)) tried_.assign(machine.tables.wordCount, 0);
  const StateSet tried(tried_.data(), machine.tables.wordCount);
  if (tried.has(state)) return false;
  tried.add(state);
  return true;
}

[[gnu::noinline]] bool Machines::guardHolds(PartState& part, Index index) {
  const Transition& transition = part.machine().transitions[index];
  if (transition.guard != kNone && bodies_.evaluate(part, transition.guard).value_or(0) == 0) return false;
  if (transition.unsimulated == kNone) return true;
  tracer_.noteUnsimulated(part.index, transition.unsimulated);
  return false;
}

// Two transitions conflict when they would exit a common state. The one from the inner source wins, else the earlier.
void Machines::add(PartState& part, Index transition) {
  const Machine& machine = part.machine();
  const Transition& added = machine.transitions[transition];
  const Sets sets(state_, part);
  Index& count = part.transition.selectedCount;

  // Those selected so far have domains that lie apart, in order, so any conflicts are with the last of them.
  Index loser = kNone;
  for (Index i = count; added.target != kNone && i-- > 0;) {
    const Transition& earlier = sets.selected(i);
    if (earlier.target == kNone) continue;
    const bool conflicts = added.domain == earlier.domain || machine.isInside(added.domain, earlier.domain) ||
                           machine.isInside(earlier.domain, added.domain);
    if (!conflicts) break;
    if (!machine.isInside(added.source, earlier.source)) return;
    loser = i;
  }

  // There is one at most, since the new source cannot be inside two that lie apart.
  Slot* const selected = sets.selected();
  if (loser != kNone) {
    --sets.firings(static_cast<Index>(selected[loser]));
    std::copy(selected + loser + 1, selected + count, selected + loser);
    --count;
  }
  selected[count++] = transition;
  ++sets.firings(transition);
  // The event has paid for one transition. Each further one has its own selection, exit, action and entry.
  if (count > 1) state_.counts.work += 4;
}

void Machines::selectOnly(PartState& part, Sets sets, Index transition) {
  sets.selected()[0] = transition;
  ++sets.firings(transition);
  part.transition.selectedCount = 1;
  beginExits(part.transition);
}

// A compiled reaction writes no record of the trace, so it serves only while they are merely counted.
ARCHE_FLATTEN_AGAIN Machines::Reaction Machines::offerMessage(PartState& part, const Inlet& inlet) {
  const vm::Routine routine = inlet.reaction == nullptr ? nullptr : inlet.reaction->routine();
  if (routine == nullptr || tracer_.wantsEverything()) return offerByTables(part, inlet);
  // Its action must find the transition under way.
  TransitionProgress& progress = part.transition;
  progress.phase = Phase::Action;
  progress.selectedCount = progress.doneCount = 1;
  const vm::Exit exit = bodies_.begin(part, routine);
  const bool hasEntered = exit.bits == exitOf(ReactionAnswer::Entered).bits;
  if (!hasEntered && exit.bits != exitOf(ReactionAnswer::Stayed).bits) return followReaction(part, inlet, exit);
  bodies_.pay();
  if (hasEntered) tracer_.count();
  finish(part);
  return Reaction::Fired;
}

[[gnu::noinline]] Machines::Reaction Machines::followReaction(PartState& part, const Inlet& inlet, vm::Exit exit) {
  const auto answer = static_cast<ReactionAnswer>(exit.number());
  if (exit.reason() != vm::Exit::Reason::Answers) {
    if (!bodies_.follow(Sets(state_, part).selectedRow(0).action, exit)) return Reaction::BodyStopped;
  } else if (answer == ReactionAnswer::Acted) {
    bodies_.pay();
  } else if (answer == ReactionAnswer::Selected) {
    beginExits(part.transition);
  } else {
    part.transition.phase = Phase::Settled;
    return answer == ReactionAnswer::Untouched ? offerByTables(part, inlet) : Reaction::None;
  }
  return advance(part) ? Reaction::Fired : Reaction::BodyStopped;
}

[[gnu::noinline]] Machines::Reaction Machines::offerByTables(PartState& part, const Inlet& inlet) {
  const Index message = inlet.message;
  if (tracer_.wantsEverything()) {
    declined_.clear();
  } else if (inlet.reaction != nullptr && inlet.reaction->routine() == nullptr && inlet.reaction->visit()) {
    bodies_.compiler().compile(*inlet.reaction, [&](codegen::Bytecode& code, const codegen::Spaces& spaces) {
      return lowerReaction(part.machine(), message, code, spaces);
    });
  }

  // Mostly just one of the active leaves has any transitions on messages, so there can be no conflict to settle.
  const Sets sets(state_, part, 1);
  const std::uint64_t leaves = sets.tables().wordCount == 1 ? sets.leavesToAsk(0, Occasion::Message) : 0;
  if (leaves == 0 || (leaves & (leaves - 1)) != 0)
    return part.machine().exists() && offerToEveryLeaf(part, message) ? Reaction::Fired : Reaction::None;
  const TransitionRow* found = selectFromLeaf<Occasion::Message>(part, sets, firstIn(0, leaves), message, false);
  if (found == nullptr) return Reaction::None;
  selectOnly(part, sets, found->number);
  return advance(part) ? Reaction::Fired : Reaction::BodyStopped;
}

[[gnu::noinline, gnu::flatten]] bool Machines::offerToEveryLeaf(PartState& part, Index message) {
  return select<Occasion::Message>(part, message);
}

// Each leaf's search ends at the innermost state that takes the message or defers it. If any region takes it, it is
// taken.
Machines::Reaction Machines::offerOrDefer(PartState& part, Index message) {
  declined_.clear();
  if (!offerToEveryLeaf(part, message)) return Reaction::None;
  const Machine& machine = part.machine();
  Slot* const selected = Sets(state_, part).selected();
  Index& count = part.transition.selectedCount;
  const auto isDeferral = [&](Slot transition) { return machine.transitions[static_cast<Index>(transition)].defers; };
  if (std::all_of(selected, selected + count, isDeferral)) {
    part.transition.phase = Phase::Settled;
    part.transition.lastCount = count;
    return Reaction::Deferred;
  }
  count = static_cast<Index>(std::remove_if(selected, selected + count, isDeferral) - selected);
  return Reaction::Fired;
}

bool Machines::defers(const PartState& part, Index message) const {
  const Machine& machine = part.machine();
  bool found = false;
  Sets(state_, part).active().forEach([&](Index state) {
    for (const Index index : machine.states[state].transitions) {
      found = found || (machine.transitions[index].defers && machine.transitions[index].message == message);
    }
  });
  return found;
}

void Machines::timeOut(PartState& part, Index transition) {
  if (guardHolds(part, transition)) selectOnly(part, Sets(state_, part), transition);
}

[[gnu::noinline]] void Machines::selectUntriggered(PartState& part) {
  if (select<Occasion::Entry>(part) || (part.machine().tables.hasJoins && selectJoin(part)))
    scheduler_.countStep(part.index);
}

[[gnu::noinline]] bool Machines::testWhens(PartState& part) {
  const bool fires = select<Occasion::When>(part);
  armFalseWhens(part);
  const Sets sets(state_, part);
  for (Index i = 0; i < part.transition.selectedCount; ++i) sets.latch(sets.selected(i)) = part.transition.serial;
  return fires;
}

// Each `when` that has fired must see its condition go false, even while another one takes precedence.
void Machines::armFalseWhens(PartState& part) {
  const Sets sets(state_, part);
  for (const Index index : activeWhens(part)) {
    Slot& latch = sets.latch(part.machine().transitions[index]);
    if (latch != kArmed && !guardHolds(part, index)) latch = kArmed;
  }
}

std::span<const Index> Machines::activeWhens(const PartState& part) {
  const MachineTables& tables = part.machine().tables;
  const StateSet active = Sets(state_, part).active();
  whens_.clear();
  for (Index word = 0; word < tables.wordCount; ++word) {
    for (std::uint64_t bits = active.word(word) & tables.masks[word].withWhens; bits != 0; bits &= bits - 1) {
      const CandidateList& list =
          tables.states[firstIn(word, bits)].candidates[static_cast<std::size_t>(Occasion::When)];
      for (Index i = list.first; i != list.end; ++i) whens_.push_back(tables.candidates[i].number);
    }
  }
  // Guards may have effects, so the order in which they are read shows.
  if (whens_.size() > 1) std::ranges::sort(whens_);
  return whens_;
}

// A branch takes the place of the transitions under way. Gives false when no branch is enabled.
bool Machines::selectBranch(PartState& part, Index pseudostate) {
  const Machine& machine = part.machine();
  const std::vector<Index>& branches = machine.states[pseudostate].transitions;
  const auto branch = std::ranges::find_if(branches, [&](Index i) { return guardHolds(part, i); });
  if (branch == branches.end()) return false;

  // The transitions that led here are kept, so that a chart can show the whole way.
  const Sets sets(state_, part);
  const Slot* const selected = sets.selected();
  const Index count = part.transition.selectedCount;
  const bool followsBranch = count > 0 && machine.isBranch(static_cast<Index>(selected[0]));
  if (!followsBranch) sets.approach().removeRange(0, kNone);
  for (Index i = 0; i < count; ++i) sets.approach().add(static_cast<Index>(selected[i]));

  selectOnly(part, sets, *branch);
  return true;
}

}  // namespace arche
