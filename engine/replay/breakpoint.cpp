// The trace names only the leaves that a machine left and entered, so whether a state around them was entered is worked
// out here.
#include "engine/replay/breakpoint.h"

#include <algorithm>

namespace arche {
namespace {

bool isWithin(const Program& program, Index part, Index outer) {
  while (part != kNone && part != outer) part = program.parts[part].parent;
  return part == outer;
}

bool enters(const Machine& machine, const trace::StateChange& change, Index state) {
  const auto& [left, entered, transitions, cause] = change;
  const auto isUnder = [&](Slot leaf) { return leaf >= state && leaf < machine.states[state].end; };
  if (std::ranges::none_of(entered, isUnder)) return false;
  if (std::ranges::none_of(left, isUnder)) return true;
  // It is active before and after, so the question is whether it was left in between. A `goto` names no transition.
  if (transitions.empty()) return machine.states[state].kind == StateKind::Leaf && std::ranges::equal(left, entered);
  return std::ranges::any_of(transitions, [&](Slot index) {
    const Transition& transition = machine.transitions[static_cast<Index>(index)];
    return transition.target != kNone && machine.isInside(state, transition.domain);
  });
}

}  // namespace

bool involves(const Program& program, const TraceEvent& event, Index part) {
  if (isWithin(program, event.part, part)) return true;
  const trace::Message* sent = event.asMessage();
  return sent != nullptr && sent->to != kNone && isWithin(program, program.ports[sent->to].part, part);
}

bool Breakpoint::matches(const Program& program, const TraceEvent& event) const {
  if (kind == Kind::Error) return event.kind() == TraceKind::Error;
  if (kind == Kind::State) {
    const auto* change = event.as<trace::StateChange>();
    return change != nullptr && event.part == part && enters(program.componentOf(part).machine, *change, subject);
  }
  const trace::Message* sent = event.asMessage();
  return sent != nullptr && (subject == kNone || sent->message == subject) &&
         (part == kNone || involves(program, event, part));
}

}  // namespace arche
