// The steps of a job that only some parts have: conditions, averages over time, waits for messages, and deferrals. The
// others pass them all by with one test of `PartState::hasAfterwork`.
#include "engine/run/jobs.h"

namespace arche {

// Between two jobs. A `when` that has come true goes first, then a deferred message, and then the mailbox.
[[gnu::noinline]] bool Jobs::beginAfterwork(PartState& part) {
  const Component& component = *part.component;
  if (component.awaits) {
    state_.pendingOf(part).takenBy(TaskKind::Job) = {};
    retest(part);
  }
  sample(part);
  // `main` may have run `goto`.
  if (part.isBusy()) return true;

  const MachineTables& tables = component.machine.tables;
  if (tables.hasWhens && machines_.testWhens(part)) {
    scheduler_.countStep(part.index);
    part.job.event = state_.events.create(part.index, event::WhenFired{});
    return true;
  }
  if (!tables.hasDeferrals) return false;
  const Index event = deferrals_.takeOldest(part, [&](Index message) { return !machines_.defers(part, message); });
  if (event == kNone) return false;
  if (tracer_.steps() != nullptr) tracer_.steps()->stepBegins(part.index, event);
  begin(part, event);
  // Its port has had it already.
  part.job.stage = Stage::Offer;
  return true;
}

void Jobs::sample(PartState& part) {
  for (const Statistic& statistic : part.component->statistics) {
    if (statistic.isOverTime()) bodies_.run(part, statistic.sampler);
  }
}

// Has a body that waits for a condition test it. Gives true when that has left the part's job to be carried on.
[[gnu::noinline]] bool Jobs::retest(PartState& part) {
  if (!part.component->awaits || !waits_.settleConditions(part)) return false;
  const TaskKind kind = part.isBusy() ? TaskKind::Job : TaskKind::Main;
  Task& task = part.task(kind);
  const std::int64_t endedBefore = state_.pending.endedWaits;
  const bool isOver = bodies_.resumeToTest(part, std::exchange(task.body, kNone), kind);

  // If it still waits, its timeout keeps its place in the queue.
  if (bodies_.outcome() == vm::Outcome::Waits && state_.pending.endedWaits == endedBefore) {
    task.body = storage_.suspend(part.index, state_.stack, bodies_.stopped().rest);
    return false;
  }
  Scheduler::endWait(task);
  if (kind == TaskKind::Job) return isOver || followJobBody(part);
  followMain(part, isOver);
  return false;
}

[[gnu::noinline]] void Jobs::pauseWithAfterwork(PartState& part, TaskKind task, Index body) {
  program_.platform.isOn ? pauseOnPlatform(part, task, body) : sleep(part, task, body, bodies_.stopped().delay);
  if (part.component->awaits) waits_.breakDeadlock(part, task);
  // What `main` has changed is sampled in `afterMain`.
  if (task == TaskKind::Job) sample(part);
}

[[gnu::noinline]] bool Jobs::deliver(PartState& part, Index event) {
  if (const Wait* wait = waits_.offer(part, event)) {
    if (isAsleep(part, wait->waiter)) resume(part, wait->waiter.task);
    return true;
  }
  if (!waits_.isCalledFor(*state_.events[event].as<event::Arrival>())) return false;
  tracer_.write(part.index, [&] {
    trace::Ignored record = recordOf(part, event);
    record.isLate = true;
    return record;
  });
  discard(event);
  return true;
}

[[gnu::noinline]] void Jobs::offerOrDefer(PartState& part) {
  const Inlet& inlet = *part.job.inlet;
  const Machines::Reaction reaction = machines_.offerOrDefer(part, inlet.message);
  if (reaction == Machines::Reaction::None && !inlet.listed->isTakenByPort()) traceIgnored(part);
  if (reaction != Machines::Reaction::Deferred) return;
  tracer_.write(part.index, [&] { return trace::Deferred{recordOf(part, part.job.event)}; });
  deferrals_.put(part, part.job.event, inlet.message);
  part.job.event = state_.events.create(part.index, event::WhenFired{});
}

void Jobs::dropPending(PartState& part) {
  waits_.drop(part, [](const Wait& /*wait*/) { return true; });
  Pending& pending = state_.pendingOf(part);
  for (Deferral& deferral : pending.deferrals) {
    while (!deferral.events.empty()) discard(state_.events.takeFirst(deferral.events));
  }
  pending = {};
}

}  // namespace arche
