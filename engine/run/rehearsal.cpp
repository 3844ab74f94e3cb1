// Running a guard on copies.
#include "engine/run/rehearsal.h"

#include "engine/base/limits.h"

namespace arche {

Rehearsal::Verdict Rehearsal::tryGuard(PartState& part, Index guard, Time time) {
  // The quantities in a run's data are only a cache of the solver's, so they may be those of any time.
  state().network.solver.show(time, state().data.data());
  ownData_.assign(state().dataOf(part), state().dataOf(part) + part.component->size);
  time_ = time;
  owesNote_ = false;

  useStack(ownStack_);
  bind(part, TaskKind::Job, ownData_.data(), guard);
  const vm::Outcome outcome = interpreter().call(*this, guard);
  charge(limits::kBodyFuel - registers.fuel);
  ++state().counts.work;

  if (owesNote_) return Verdict::OwesNote;
  return resultOf(outcome).value_or(0) != 0 ? Verdict::True : Verdict::False;
}

void Rehearsal::noteUnsimulated(Index thing) {
  owesNote_ = owesNote_ || (program().unsimulated[thing].isCode && !state().notedUnsimulated[thing]);
}

// JavaScript's memory is too large to copy for every try. It is copied only when the compiler has seen that the
// function may change a global.
vm::Outcome Rehearsal::runScript(Index position) {
  if (isInScript() || program().code[position].c == 0) return BodyHost::runScript(position);
  ScriptState before = state().scripts;
  const vm::Outcome outcome = BodyHost::runScript(position);
  state().scripts = std::move(before);
  return outcome;
}

}  // namespace arche
