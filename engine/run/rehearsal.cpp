// Running a guard on copies.
#include "engine/run/rehearsal.h"

#include "engine/base/limits.h"

namespace arche {

void Rehearsal::prepare(PartState& part, TaskKind task, Index guard, Time time, Fidelity fidelity) {
  // The quantities in a run's data are only a cache of the solver's, so they may be those of any time.
  state().network.solver.showToGuards(part.index, time, state().data.data(), fidelity);
  ownData_.assign(state().dataOf(part), state().dataOf(part) + part.component->size);
  time_ = time;
  owesNote_ = ranScript_ = false;
  probes_.clear();

  useStack(ownStack_);
  bind(part, task, ownData_.data(), guard);
}

Rehearsal::Verdict Rehearsal::verdictOf(bool holds) {
  charge(limits::kBodyFuel - registers.fuel);
  ++state().counts.work;
  if (owesNote_) return Verdict::OwesNote;
  return holds ? Verdict::True : Verdict::False;
}

Rehearsal::Verdict Rehearsal::tryGuard(PartState& part, Index guard, Time time, Fidelity fidelity) {
  prepare(part, TaskKind::Job, guard, time, fidelity);
  wait_ = 0;
  return verdictOf(resultOf(interpreter().call(*this, guard)).value_or(0) != 0);
}

Rehearsal::Verdict Rehearsal::tryCondition(PartState& part, const Wait& wait, Time time, Fidelity fidelity) {
  prepare(part, wait.waiter.task, kNone, time, fidelity);
  // The body of a condition in TypeScript is at an Op::Script, which then does nothing but test it.
  wait_ = wait.awaitable == kNone ? wait.number : 0;
  // One that fails must run in earnest, for its error to be written.
  conditionHolds_ = true;
  const Slot* block = state().heap.at(wait.body != kNone ? wait.body : part.task(wait.waiter.task).body);
  interpreter().resume(*this, SuspendedBody::continuationOf(block), block + SuspendedBody::kHeaderSize);
  return verdictOf(conditionHolds_);
}

std::optional<bool> Rehearsal::retest(Slot /*wait*/, bool holds) {
  conditionHolds_ = holds;
  return std::nullopt;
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
  if (isInScript() || program().code[position].c != kChangesGlobals) return BodyHost::runScript(position);
  ScriptState before = state().scripts;
  const vm::Outcome outcome = BodyHost::runScript(position);
  state().scripts = std::move(before);
  return outcome;
}

}  // namespace arche
