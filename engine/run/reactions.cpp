#include "engine/run/reactions.h"

#include <algorithm>
#include <cstdint>

namespace arche {
namespace {

constexpr Index kMostStates = 64;
// Each transition from `*` is in every leaf's row.
constexpr Index kMostTransitions = 2048;

Slot setOf(Index state) { return static_cast<Slot>(std::uint64_t{1} << state); }

Slot withStatesAround(const Machine& machine, Index state) {
  Slot states = 0;
  for (; state != kNone; state = machine.states[state].parent) states |= setOf(state);
  return states;
}

// False when a history has to remember what is left.
bool planExits(const Machine& machine, Index leaf, Index domain, Reaction& reaction) {
  for (Index at = leaf; at != domain; at = machine.states[at].parent) {
    const State& state = machine.states[at];
    if (!state.histories.empty()) return false;
    reaction.activeInAction &= ~setOf(at);
    if (state.onExit != kNone) reaction.exits.push_back({at, state.onExit, false, reaction.activeInAction});
  }
  return true;
}

// False when the leaf depends on a choice or a history.
bool planEntries(const Machine& machine, Index target, Index domain, Reaction& reaction) {
  Index leaf = target;
  while (machine.states[leaf].kind == StateKind::Compound) leaf = machine.states[leaf].initial;
  if (machine.states[leaf].kind != StateKind::Leaf) return false;
  reaction.newLeaf = setOf(leaf);
  reaction.activeAfter = withStatesAround(machine, leaf);
  for (Index at = leaf; at != domain; at = machine.states[at].parent) {
    const State& state = machine.states[at];
    if (state.onEnter == kNone && !state.hasEntryWork) continue;
    const Slot active = withStatesAround(machine, at);
    reaction.entries.push_back({at, state.onEnter, state.hasEntryWork, active, reaction.activeAfter & ~active});
  }
  std::ranges::reverse(reaction.entries);
  return true;
}

Reaction planReaction(const Machine& machine, Index leaf, Index index) {
  const Transition& transition = machine.transitions[index];
  Reaction reaction{transition.message, index, transition.action};
  reaction.isConditional = transition.guard != kNone || transition.unsimulated != kNone;
  reaction.activeInAction = reaction.activeAfter = withStatesAround(machine, leaf);
  reaction.isDirect =
      transition.target == kNone || (planExits(machine, leaf, transition.domain, reaction) &&
                                     planEntries(machine, transition.target, transition.domain, reaction));
  return reaction;
}

}  // namespace

std::vector<LeafReactions> tabulateReactions(const Machine& machine) {
  if (machine.hasRegions || machine.states.size() > kMostStates || machine.transitions.size() > kMostTransitions) {
    return {};
  }
  std::vector<LeafReactions> rows(machine.states.size());
  for (Index leaf = 0; leaf < rows.size(); ++leaf) {
    if (machine.states[leaf].kind != StateKind::Leaf) continue;
    for (Index source = leaf; source != kNone; source = machine.states[source].parent) {
      for (const Index index : machine.states[source].transitions) {
        const Trigger trigger = machine.transitions[index].trigger;
        if (trigger == Trigger::Message) rows[leaf].toMessages.push_back(planReaction(machine, leaf, index));
        if (trigger == Trigger::After) rows[leaf].toTimeouts.push_back(planReaction(machine, leaf, index));
      }
    }
  }
  return rows;
}

}  // namespace arche
