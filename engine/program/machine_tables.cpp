// Makes a machine's tables. Parents come first, so each state builds on its parent's row.
#include "engine/program/machine_tables.h"

#include <algorithm>

#include "engine/program/machine.h"
#include "engine/program/state_set.h"

namespace arche {
namespace {

// In the order of Occasion.
constexpr std::array<Trigger, kOccasions> kTriggerOfOccasion{Trigger::Message, Trigger::When, Trigger::None};

// For each state, whether it is parallel or has a parallel state inside it.
std::vector<bool> findStatesWithRegions(const Machine& machine) {
  std::vector<bool> hasRegions(machine.states.size());
  for (Index i = sizeOf(machine.states); i-- > 1;) {
    if (machine.states[i].kind == StateKind::Parallel) hasRegions[i] = true;
    if (hasRegions[i]) hasRegions[machine.states[i].parent] = true;
  }
  return hasRegions;
}

CandidateList listCandidates(const Machine& machine, Index index, std::size_t occasion, MachineTables& tables) {
  const State& state = machine.states[index];
  const CandidateList around = state.parent == kNone || (state.parent == kRootState && state.isFinal)
                                   ? CandidateList{}
                                   : tables.states[state.parent].candidates[occasion];
  const Index first = sizeOf(tables.candidates);
  for (const Index i : state.transitions) {
    if (machine.transitions[i].trigger == kTriggerOfOccasion[occasion])
      tables.candidates.push_back(tables.transitions[i]);
  }
  if (first == tables.candidates.size()) return around;
  return {index, first, sizeOf(tables.candidates), around.source};
}

// A history with a default leads through itself, so that the default is taken like any branch.
Index fallbackOf(const Machine& machine, Index history) {
  const State& state = machine.states[history];
  if (!state.transitions.empty()) return history;
  const Index initial = machine.states[state.parent].initial;
  if (initial != kNone && !machine.states[initial].isHistory()) return initial;
  for (Index child = state.parent + 1; child < machine.states[state.parent].end; ++child) {
    if (!machine.states[child].isPseudo()) return child;
  }
  // A history with no state beside it is refused, so this machine never runs.
  return kNone;
}

void addPath(const Machine& machine, Index index, MachineTables& tables) {
  const Index parent = machine.states[index].parent;
  const bool sharesWord = parent != kNone && wordOf(parent) == wordOf(index);
  StateRow& row = tables.states[index];
  row.path = bitOf(index) | (sharesWord ? tables.states[parent].path : 0);
  row.pathGoesOn = sharesWord ? tables.states[parent].pathGoesOn : parent;
}

std::uint64_t knownEntriesOf(const Machine& machine, const Transition& transition, const MachineTables& tables) {
  const bool leadsToLeaf = machine.states[transition.target].kind == StateKind::Leaf;
  if (tables.wordCount > 1 || !leadsToLeaf || machine.states[transition.source].isPseudo()) return 0;
  for (Index state = transition.target; state > transition.domain; state = machine.states[state].parent) {
    if (machine.states[state].kind == StateKind::Parallel) return 0;
  }
  return tables.states[transition.target].path & ~tables.states[transition.domain].path;
}

TransitionRow rowOf(const Machine& machine, Index index, const MachineTables& tables) {
  const Transition& transition = machine.transitions[index];
  TransitionRow row{.number = index,
                    .message = transition.message,
                    .target = transition.target,
                    .action = transition.action,
                    .isConditional = transition.guard != kNone || transition.unsimulated != kNone};
  if (transition.target == kNone) return row;
  row.exits = tables.states[transition.domain].inside;
  row.knownEntries = knownEntriesOf(machine, transition, tables);
  row.actsOnEntry = transition.action != kNone && machine.states[transition.source].isHistory() &&
                    !machine.states[transition.target].isPseudo();
  return row;
}

void addToMasks(const Machine& machine, Index index, MachineTables& tables) {
  const State& state = machine.states[index];
  const StateRow& row = tables.states[index];
  StateMasks& masks = tables.masks[wordOf(index)];
  const auto addIf = [index](std::uint64_t& mask, bool isMember) { mask |= isMember ? bitOf(index) : 0; };

  const bool isLeaf = state.kind == StateKind::Leaf;
  addIf(masks.leaves, isLeaf);
  for (std::size_t occasion = 0; occasion < kOccasions; ++occasion) {
    addIf(masks.leavesWithCandidates[occasion], isLeaf && row.candidates[occasion].source != kNone);
  }
  addIf(masks.withWhens, row.candidates[static_cast<std::size_t>(Occasion::When)].source == index);
  if (index == kRootState) return;
  addIf(masks.withExitWork, state.onExit != kNone || !state.histories.empty());
  addIf(masks.withEntryWork, state.onEnter != kNone || state.startsTriggers || state.isFinal ||
                                 !machine.states[state.parent].histories.empty());
}

}  // namespace

StateRange rangeOf(Index first, Index end) {
  StateRange range{wordOf(first), wordOf(end - 1), bitsFrom(first), bitsUpTo(end - 1)};
  if (range.wordCount() == 1) range.firstMask = range.lastMask = range.firstMask & range.lastMask;
  return range;
}

MachineTables tabulate(const Machine& machine) {
  MachineTables tables;
  tables.wordCount = wordsFor(sizeOf(machine.states));
  tables.masks.resize(tables.wordCount);
  tables.states.resize(machine.states.size());

  // Where each state lies.
  for (Index i = 0; i < machine.states.size(); ++i) {
    const State& state = machine.states[i];
    if (state.end > i + 1) tables.states[i].inside = rangeOf(i + 1, state.end);
    if (state.isHistory()) tables.states[i].fallback = fallbackOf(machine, i);
    addPath(machine, i, tables);
  }

  // What each transition does.
  tables.transitions.reserve(machine.transitions.size());
  for (Index i = 0; i < machine.transitions.size(); ++i) tables.transitions.push_back(rowOf(machine, i, tables));

  // Which transitions each state tries.
  const std::vector<bool> hasRegions = findStatesWithRegions(machine);
  for (Index i = 0; i < machine.states.size(); ++i) {
    for (std::size_t occasion = 0; occasion < kOccasions; ++occasion) {
      CandidateList& list = tables.states[i].candidates[occasion] = listCandidates(machine, i, occasion, tables);
      if (list.source == i) list.isShared = hasRegions[i];
    }
    addToMasks(machine, i, tables);
  }
  const auto isAnywhere = [&](Occasion occasion) {
    return std::ranges::any_of(tables.masks, [&](const StateMasks& masks) {
      return masks.leavesWithCandidates[static_cast<std::size_t>(occasion)] != 0;
    });
  };
  tables.hasWhens = isAnywhere(Occasion::When);
  tables.hasJoins = std::ranges::count(machine.transitions, Trigger::Done, &Transition::trigger) > 0;
  tables.hasUntriggered = tables.hasJoins || isAnywhere(Occasion::Entry);
  tables.hasDeferrals = std::ranges::any_of(machine.transitions, &Transition::defers);
  return tables;
}

}  // namespace arche
