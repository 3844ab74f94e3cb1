// Which transitions a trigger fires: from each active leaf outwards, then the conflicts between regions as in SCXML.
#include <algorithm>

#include "engine/run/run.h"

namespace arche {

bool Run::select(Activity& activity, Trigger trigger, Index message) {
  const Machine& machine = activity.component->machine;
  const StateSet shown = statesAt(activity, machine.shown);
  // Regions share the states around them, whose guards must be read only once.
  if (machine.hasRegions) scratch_.visited.assign(machine.leaves.size(), 0);
  const StateSet visited(scratch_.visited.data(), sizeOf(scratch_.visited));
  activity.selectedCount = 0;
  for (Index leaf = shown.firstFrom(0); leaf != kNone; leaf = shown.firstFrom(leaf + 1)) {
    for (Index state = leaf; state != kNone; state = machine.states[state].parent) {
      if (machine.hasRegions) {
        if (visited.has(state)) break;
        visited.add(state);
      }
      if (const Index found = firstEnabled(activity, state, trigger, message); found != kNone) {
        addUnlessPreempted(activity, found);
        break;
      }
    }
    if (!machine.hasRegions) break;
  }
  if (trigger == Trigger::When) {
    // Each `when` that has fired must see its condition go false, even while another one takes precedence.
    for (const Index index : machine.whens) {
      const Transition& transition = machine.transitions[index];
      if (*dataOf(activity, transition.latch) != kFired) continue;
      if (!statesAt(activity, machine.active).has(transition.source)) continue;
      if (!guardHolds(activity, transition)) *dataOf(activity, transition.latch) = kArmed;
    }
  }
  // Transitions that fire together are compared in pairs, here and when states are exited.
  constexpr Index kStepsPerEvent = 32;
  work_ += (activity.selectedCount * activity.selectedCount + sizeOf(machine.states)) / kStepsPerEvent;
  if (activity.selectedCount == 0) return false;

  const Slot* selected = dataOf(activity, machine.selected);
  for (Index i = 0; i < activity.selectedCount; ++i) {
    const auto index = static_cast<Index>(selected[i]);
    ++*dataOf(activity, machine.firings + index);
    if (trigger == Trigger::When) *dataOf(activity, machine.transitions[index].latch) = kJustFired;
  }
  activity.nextAction = 0;
  activity.phase = Phase::Exit;
  return true;
}

Index Run::firstEnabled(Activity& activity, Index state, Trigger trigger, Index message) {
  const Machine& machine = activity.component->machine;
  if (trigger == Trigger::None && !machine.states[state].isPseudo()) {
    const StateSet untested = statesAt(activity, machine.untested);
    if (!untested.has(state)) return kNone;
    untested.remove(state);
  }
  for (const Index index : machine.states[state].transitions) {
    const Transition& transition = machine.transitions[index];
    if (transition.trigger != trigger || transition.message != message) continue;
    if (trigger == Trigger::When ? whenFires(activity, transition) : guardHolds(activity, transition)) return index;
    if (tracing_ && trigger == Trigger::Message) scratch_.falseGuards.push_back(index);
  }
  return kNone;
}

// Two transitions conflict when they would exit a common state. The one from the inner source wins, else the earlier.
void Run::addUnlessPreempted(Activity& activity, Index transition) {
  const Machine& machine = activity.component->machine;
  Slot* const first = dataOf(activity, machine.selected);
  Slot* end = first + activity.selectedCount;
  if (end != first) {
    const Transition& added = machine.transitions[transition];
    const auto conflicts = [&](Slot earlier) {
      const Transition& other = machine.transitions[static_cast<Index>(earlier)];
      if (added.target == kNone || other.target == kNone) return false;
      return added.domain == other.domain || machine.isInside(added.domain, other.domain) ||
             machine.isInside(other.domain, added.domain);
    };
    const auto preempts = [&](Slot earlier) {
      return conflicts(earlier) &&
             !machine.isInside(added.source, machine.transitions[static_cast<Index>(earlier)].source);
    };
    if (std::any_of(first, end, preempts)) return;
    end = std::remove_if(first, end, conflicts);
  }
  *end = transition;
  activity.selectedCount = static_cast<Index>(end - first) + 1;
}

bool Run::guardHolds(Activity& activity, const Transition& transition) {
  if (transition.guard != kNone) {
    const Outcome outcome = call({activity, activity.job}, transition.guard);
    if (outcome.kind != Outcome::Kind::Returned || outcome.value == 0) return false;
  }
  if (transition.unsimulated == kNone) return true;
  noteOnce(activity.part, transition.unsimulated);
  return false;
}

bool Run::whenFires(Activity& activity, const Transition& transition) {
  return *dataOf(activity, transition.latch) == kArmed && guardHolds(activity, transition);
}

// A timeout belongs to one entry of its state.
bool Run::isVoid(const Event& timeout) const {
  const Index state = timeout.message;
  if (state == kNone) return true;
  const Activity& activity = activities_[timeout.part];
  const Machine& machine = activity.component->machine;
  const auto entries = static_cast<Index>(data_[activity.data + machine.states[state].memory]);
  return entries != timeout.detail || !statesAt(activity, machine.active).has(state);
}

}  // namespace arche
