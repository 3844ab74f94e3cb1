// Which transitions fire. As in SCXML, each active leaf offers the first enabled transition on the way from it
// outwards, and then conflicts between regions are settled.
#include <algorithm>

#include "engine/run/machines.h"

namespace arche {

template <Occasion Why>
bool Machines::select(PartState& part, Index message) {
  const MachineTables& tables = part.machine().tables;
  const StateSet leaves = Configuration(state_, part).currentLeaves();
  part.transition.selectedCount = 0;
  hasTried_ = false;
  for (Index word = 0; word < tables.wordCount; ++word) {
    std::uint64_t bits = leaves.word(word) & tables.masks[word].leavesWithCandidates[static_cast<std::size_t>(Why)];
    for (; bits != 0; bits &= bits - 1) selectFromLeaf<Why>(part, firstIn(word, bits), message);
  }
  return part.transition.selectedCount > 0;
}

template <Occasion Why>
void Machines::selectFromLeaf(PartState& part, Index leaf, Index message) {
  const Machine& machine = part.machine();
  for (Index from = leaf; from != kNone;) {
    const CandidateList& list = machine.tables.states[from].candidates[static_cast<std::size_t>(Why)];
    // Regions share the states around them, whose guards must be read only once.
    if (list.isShared && !isFirstTry(machine, list.source)) return;
    if (const Index found = firstEnabled<Why>(part, list, message); found != kNone) {
      TransitionProgress& progress = part.transition;
      if (progress.selectedCount > 0 && !winsConflicts(part, machine.transitions[found])) return;
      Configuration(state_, part).selected()[progress.selectedCount++] = found;
      return;
    }
    from = list.outer;
  }
}

template <Occasion Why>
Index Machines::firstEnabled(PartState& part, const CandidateList& list, Index message) {
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  if constexpr (Why == Occasion::Entry) {
    // A transition with no trigger has one chance for each entry of its source.
    if (!configuration.untested().has(list.source)) return kNone;
    configuration.untested().remove(list.source);
  }
  for (Index i = list.first; i != list.end; ++i) {
    const Candidate& candidate = machine.tables.candidates[i];
    if (Why == Occasion::Message && candidate.message != message) continue;
    const Transition& transition = machine.transitions[candidate.transition];
    if (Why == Occasion::When && configuration.latch(transition) != kArmed) continue;
    if (!candidate.isConditional || guardHolds(part, transition)) return candidate.transition;
    if (Why == Occasion::Message && tracer_.wantsEverything()) declined_.push_back(candidate.transition);
  }
  return kNone;
}

[[gnu::noinline]] bool Machines::isFirstTry(const Machine& machine, Index state) {
  if (!std::exchange(hasTried_, true)) tried_.assign(machine.tables.wordCount, 0);
  const StateSet tried(tried_.data(), machine.tables.wordCount);
  if (tried.has(state)) return false;
  tried.add(state);
  return true;
}

[[gnu::noinline]] bool Machines::guardHolds(PartState& part, const Transition& transition) {
  if (transition.guard != kNone && !bodies_.holds(part, transition.guard)) return false;
  if (transition.unsimulated == kNone) return true;
  tracer_.noteUnsimulated(part.index, transition.unsimulated);
  return false;
}

// Two transitions conflict when they would exit a common state. The one from the inner source wins, else the earlier.
// A loser that was selected earlier is taken out.
[[gnu::noinline]] bool Machines::winsConflicts(PartState& part, const Transition& added) {
  if (added.target == kNone) return true;
  const Machine& machine = part.machine();
  const Configuration configuration(state_, part);
  Index& count = part.transition.selectedCount;

  // Those selected so far have domains that lie apart, in order, so any conflicts are with the last of them.
  Index loser = kNone;
  for (Index i = count; i-- > 0;) {
    const Transition& earlier = configuration.selected(i);
    if (earlier.target == kNone) continue;
    const bool conflicts = added.domain == earlier.domain || machine.isInside(added.domain, earlier.domain) ||
                           machine.isInside(earlier.domain, added.domain);
    if (!conflicts) break;
    if (!machine.isInside(added.source, earlier.source)) return false;
    loser = i;
  }

  // There is one at most, since the new source cannot be inside two that lie apart.
  if (loser != kNone) {
    Slot* const selected = configuration.selected();
    std::copy(selected + loser + 1, selected + count, selected + loser);
    --count;
  }
  return true;
}

void Machines::fireSelected(PartState& part) {
  const Configuration configuration(state_, part);
  const Index count = part.transition.selectedCount;
  for (Index i = 0; i < count; ++i) ++configuration.firings(static_cast<Index>(configuration.selected()[i]));
  // The event has paid for one transition. Each further one has its own selection, exit, action and entry.
  state_.counts.work += 4 * (count - 1);
  beginExits(part.transition);
}

void Machines::selectOnly(PartState& part, Index transition) {
  Configuration(state_, part).selected()[0] = transition;
  part.transition.selectedCount = 1;
  fireSelected(part);
}

bool Machines::offerMessage(PartState& part, Index message) {
  declined_.clear();
  if (!select<Occasion::Message>(part, message)) return false;
  fireSelected(part);
  return true;
}

void Machines::timeOut(PartState& part, Index transition) {
  if (guardHolds(part, part.machine().transitions[transition])) selectOnly(part, transition);
}

[[gnu::noinline]] void Machines::selectUntriggered(PartState& part) {
  if (!select<Occasion::Entry>(part)) return;
  fireSelected(part);
  scheduler_.countStep(part.index);
}

[[gnu::noinline]] bool Machines::testWhens(PartState& part) {
  const bool fires = select<Occasion::When>(part);
  armFalseWhens(part);
  if (!fires) return false;
  const Configuration configuration(state_, part);
  for (Index i = 0; i < part.transition.selectedCount; ++i) {
    configuration.latch(configuration.selected(i)) = part.transition.serial;
  }
  fireSelected(part);
  return true;
}

// Each `when` that has fired must see its condition go false, even while another one takes precedence.
void Machines::armFalseWhens(PartState& part) {
  const Configuration configuration(state_, part);
  for (const Index index : activeWhens(part)) {
    const Transition& transition = part.machine().transitions[index];
    Slot& latch = configuration.latch(transition);
    if (latch != kArmed && !guardHolds(part, transition)) latch = kArmed;
  }
}

std::span<const Index> Machines::activeWhens(const PartState& part) {
  const MachineTables& tables = part.machine().tables;
  const StateSet active = Configuration(state_, part).active();
  whens_.clear();
  for (Index word = 0; word < tables.wordCount; ++word) {
    for (std::uint64_t bits = active.word(word) & tables.masks[word].withWhens; bits != 0; bits &= bits - 1) {
      const CandidateList& list =
          tables.states[firstIn(word, bits)].candidates[static_cast<std::size_t>(Occasion::When)];
      for (Index i = list.first; i != list.end; ++i) whens_.push_back(tables.candidates[i].transition);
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
  const auto branch = std::ranges::find_if(branches, [&](Index i) { return guardHolds(part, machine.transitions[i]); });
  if (branch == branches.end()) return false;

  // The transitions that led here are kept, so that a chart can show the whole way.
  const Configuration configuration(state_, part);
  const Slot* const selected = configuration.selected();
  const Index count = part.transition.selectedCount;
  const bool followsBranch = count > 0 && machine.isBranch(static_cast<Index>(selected[0]));
  if (!followsBranch) configuration.approach().removeRange(0, kNone);
  for (Index i = 0; i < count; ++i) configuration.approach().add(static_cast<Index>(selected[i]));

  selectOnly(part, *branch);
  return true;
}

}  // namespace arche
