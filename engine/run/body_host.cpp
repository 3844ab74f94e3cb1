// The services that a body has whether or not its effects count.
#include "engine/run/body_host.h"

#include "engine/base/limits.h"
#include "engine/run/script/turn.h"

namespace arche {

const event::Arrival* BodyHost::trigger() const {
  return task_ == TaskKind::Job && part_->isBusy() ? state_.events[part_->job.event].as<event::Arrival>() : nullptr;
}

Index BodyHost::message() const { return trigger() == nullptr ? kNone : part_->job.inlet->message; }

Waiter BodyHost::waiter() const {
  return {task_, task_ == TaskKind::Job ? part_->job.heldAtGoto : kNone, isInScript() ? script_->activation() : 0};
}

Index BodyHost::portElement() const {
  const Index taken = part_->component->awaits ? state_.pendingOf(*part_).takenBy(task_).element : kNone;
  if (taken != kNone) return taken;
  const event::Arrival* arrival = trigger();
  return arrival == nullptr ? kNone : program_.ports[arrival->port].element;
}

std::optional<std::string> BodyHost::reply(Index /*message*/, const Slot* /*values*/) {
  return "there is nothing to reply to: no message triggered this body";
}

Slot BodyHost::makeString(Index format, const Slot* values) {
  collectStringsIfDue();
  std::string text;
  storage_.values().appendFormatted(text, program_.formats[format], values);
  return storage_.intern(part_->index, text);
}

vm::Outcome BodyHost::runScript(Index position) {
  collectStringsIfDue();
  const vm::Outcome outcome = ScriptTurn::take(*this, position);
  findPayload();
  return outcome;
}

// A script keeps slots of its own, which cannot be searched, so nothing is collected while one is under way.
void BodyHost::collectStringsIfDue() {
  if (!isInScript())
    storage_.collectStringsIfDue({*registers.stack, {registers.start(Space::Part), part_->component->size}});
}

vm::Outcome BodyHost::resumeSuspended(Index body) {
  const Slot* block = state_.heap.at(body);
  const vm::Continuation rest = SuspendedBody::continuationOf(block);
  // The block is released first, so that the body can have it again at its next wait. That spoils only the header.
  storage_.releaseBody(body);
  return interpreter_.resume(*this, rest, block + SuspendedBody::kHeaderSize);
}

void BodyHost::discard(Index body) {
  if (body == kNone) return;
  const Slot* block = state_.heap.at(body);
  const vm::Continuation rest = SuspendedBody::continuationOf(block);
  const Instruction& next = program_.code[rest.next];
  const Slot activation =
      next.op == Op::Script ? block[SuspendedBody::kHeaderSize + rest.frameStart + offsetOf(next.a)] : 0;
  storage_.releaseBody(body);
  if (activation != 0) ScriptTurn::drop(*this, activation);
}

void BodyHost::charge(std::int64_t fuel) {
  state_.counts.work += static_cast<std::int64_t>(static_cast<std::uint64_t>(fuel) / limits::kEffectFuel);
}

}  // namespace arche
