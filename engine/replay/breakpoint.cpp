#include "engine/replay/breakpoint.h"

#include <algorithm>

namespace arche {
namespace {

bool isWithin(const Program& program, Index part, Index outer) {
  while (part != kNone && part != outer) part = program.parts[part].parent;
  return part == outer;
}

bool enters(const Machine& machine, const TraceEvent& event, Index state) {
  const auto left = event.values.first(event.from);
  const auto entered = event.values.subspan(event.from, event.to);
  const auto transitions = event.values.subspan(event.from + event.to);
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

bool isMessage(const TraceEvent& event) {
  return event.kind == TraceKind::Send || event.kind == TraceKind::Drop || event.kind == TraceKind::Input;
}

bool involves(const Program& program, const TraceEvent& event, Index part) {
  if (isWithin(program, event.part, part)) return true;
  return isMessage(event) && event.to != kNone && isWithin(program, program.ports[event.to].part, part);
}

bool Breakpoint::matches(const Program& program, const TraceEvent& event) const {
  if (kind == Kind::Error) return event.kind == TraceKind::Error;
  if (kind == Kind::State) {
    return event.kind == TraceKind::State && event.part == part &&
           enters(program.componentOf(part).machine, event, subject);
  }
  return isMessage(event) && (subject == kNone || event.subject == subject) &&
         (part == kNone || involves(program, event, part));
}

}  // namespace arche
