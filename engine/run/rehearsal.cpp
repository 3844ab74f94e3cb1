// Running a guard on copies.
#include "engine/run/rehearsal.h"

#include "engine/base/limits.h"

namespace arche {

Rehearsal::Verdict Rehearsal::tryGuard(PartState& part, Index guard, Time time, Fidelity fidelity) {
  // The quantities in a run's data are only a cache of the solver's, so they may be those of any time.
  state().network.solver.showToGuards(part.index, time, state().data.data(), fidelity);
  ownData_.assign(state().dataOf(part), state().dataOf(part) + part.component->size);
  time_ = time;
  owesNote_ = ranScript_ = false;
  probes_.clear();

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

void Rehearsal::probe(Index position, double left, double right) {
  // A guard may loop for long.
  constexpr std::size_t kMostProbes = 1000;
  if (probes_.size() < kMostProbes) probes_.push_back({position, left, right});
}

// JavaScript's memory is too large to copy for every try. It is copied only when the compiler has seen that the
// function may change a global.
vm::Outcome Rehearsal::runScript(Index position) {
  ranScript_ = true;
  if (isInScript() || program().code[position].c == 0) return BodyHost::runScript(position);
  ScriptState before = state().scripts;
  const vm::Outcome outcome = BodyHost::runScript(position);
  state().scripts = std::move(before);
  return outcome;
}

}  // namespace arche
