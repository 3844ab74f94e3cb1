// A job from its beginning to its end, and what the waits and `goto`s of bodies come to.
#include "engine/run/jobs.h"

#include <utility>

#include "engine/base/text.h"

namespace arche {

void Jobs::offer(PartState& part, Index event) {
  if (part.isBusy()) return part.mailbox.put(state_.events, event);
  begin(part, event);
  work(part);
}

void Jobs::work(PartState& part) {
  do {
    // Finishing a job may begin another at once, when `main` goes on and runs `goto` again.
    while (part.isBusy()) {
      if (!carryOn(part)) return;
      finish(part);
    }
  } while (beginNext(part));
}

// A `when` that has come true goes before everything in the mailbox.
bool Jobs::beginNext(PartState& part) {
  if (part.machine().tables.hasWhens && machines_.testWhens(part)) {
    scheduler_.countStep(part.index);
    part.job.event = state_.events.create(part.index, event::WhenFired{});
    return true;
  }
  if (part.mailbox.empty()) return false;
  begin(part, part.mailbox.takeFirst(state_.events));
  return true;
}

void Jobs::begin(PartState& part, Index event) {
  Job& job = part.job;
  job.event = event;
  const Event& begun = state_.events[event];
  if (const auto* arrival = begun.as<event::Arrival>()) {
    job.payload = arrival->payload;
    job.listed = executable_.listedAt(arrival->port, arrival->message);
    job.stage = job.listed != nullptr ? Stage::OnReceive : Stage::Offer;
  } else if (const auto* timeout = begun.as<event::Timeout>()) {
    // Its state may have been left while it was in the mailbox.
    if (!isCancelled(state_, begun)) machines_.timeOut(part, timeout->transition);
  } else if (const auto* going = begun.as<event::GotoFromMain>()) {
    machines_.goTo(part, going->state);
  } else if (begun.as<event::StartMachine>() != nullptr) {
    machines_.start(part);
  } else {
    job.stage = Stage::ThreadStep;
  }
}

// Runs the job's bodies, one after another. Gives false when one of them waits, and true when none is left.
bool Jobs::carryOn(PartState& part) {
  for (;;) {
    // A transition comes first, then the bodies that began it by `goto`, then the rest of the job.
    Index function = kNone;
    if (part.transition.phase != TransitionProgress::Phase::Settled) {
      function = machines_.nextBody(part);
    } else if (part.job.heldAtGoto != kNone) {
      if (!resumeAfterGoto(part)) return false;
    } else if (part.job.stage != Stage::Finished) {
      function = nextStage(part);
    } else {
      return true;
    }
    if (function == kNone) continue;
    const vm::Outcome outcome = bodies_.call(part, TaskKind::Job, function);
    if (!outcome.isOver() && !followJobBody(part, outcome)) return false;
  }
}

// Moves the job on, and gives the function to run, if there is one. A message goes to its port's `on-receive`, then to
// its handler, then to the machine.
Index Jobs::nextStage(PartState& part) {
  Job& job = part.job;
  if (job.stage == Stage::OnReceive) {
    job.stage = Stage::Handler;
    if (job.listed->onReceive != kNone) return job.listed->onReceive;
  }
  if (job.stage == Stage::Handler) {
    job.stage = Stage::Offer;
    if (job.listed->handler != kNone) return job.listed->handler;
  }
  if (std::exchange(job.stage, Stage::Finished) == Stage::ThreadStep) {
    return program_.threads[state_.events[job.event].as<event::ThreadStep>()->thread].function;
  }
  offerToMachine(part);
  return kNone;
}

void Jobs::offerToMachine(PartState& part) {
  const PortMessage* listed = part.job.listed;
  if (listed == nullptr) return traceIgnored(part);
  if (!machines_.offerMessage(part, listed->message) && !listed->isTakenByPort()) traceIgnored(part);
}

[[gnu::noinline]] void Jobs::traceIgnored(const PartState& part) {
  tracer_.write(part.index, [&] {
    const event::Arrival& arrival = *state_.events[part.job.event].as<event::Arrival>();
    leaves_.clear();
    Configuration(state_, part).appendCurrentLeaves(leaves_);
    const bool wasOffered = part.job.listed != nullptr;
    return trace::Ignored{arrival.port, arrival.message, leaves_,
                          wasOffered ? machines_.declined() : std::span<const Slot>()};
  });
}

void Jobs::finish(PartState& part) {
  const Index event = std::exchange(part.job.event, kNone);
  const Event& finished = state_.events[event];
  const bool wasGotoFromMain = finished.as<event::GotoFromMain>() != nullptr;
  if (const auto* arrival = finished.as<event::Arrival>()) storage_.releasePayload(*arrival);
  if (const auto* step = finished.as<event::ThreadStep>()) state_.threads[step->thread].isUnfinished = false;
  state_.events.release(event);
  tracer_.endStep(part);
  if (wasGotoFromMain) resumeMain(part);
}

// Acts on how a body of the job has stopped. Gives false when the job must wait.
[[gnu::noinline]] bool Jobs::followJobBody(PartState& part, const vm::Outcome& outcome) {
  if (outcome.kind == vm::Outcome::Kind::Waits) {
    const Index body = storage_.suspend(part.index, state_.stack, outcome.rest);
    scheduler_.waitUntil(part, TaskKind::Job, body, later(state_.now, outcome.delay));
    return false;
  }
  if (outcome.kind == vm::Outcome::Kind::Goes) {
    Index& held = part.job.heldAtGoto;
    if (outcome.rest.exists()) held = storage_.suspend(part.index, state_.stack, outcome.rest, held);
    machines_.goTo(part, outcome.state);
  }
  return true;
}

[[gnu::noinline]] bool Jobs::resumeAfterGoto(PartState& part) {
  const Index body = part.job.heldAtGoto;
  part.job.heldAtGoto = SuspendedBody::bodyBelow(state_.heap.at(body));
  return followJobBody(part, bodies_.resume(part, TaskKind::Job, body));
}

void Jobs::startMain(PartState& part) {
  const bool wasBusy = part.isBusy();
  followMain(part, bodies_.call(part, TaskKind::Main, part.component->main));
  if (!wasBusy) work(part);
}

void Jobs::resume(PartState& part, TaskKind task) {
  if (task == TaskKind::Job) {
    if (followJobBody(part, bodies_.resume(part, task, Scheduler::endWait(part.task(task))))) work(part);
    return;
  }
  // A job that is under way is waiting, and must not be carried on. Otherwise `main` may have given the part work.
  const bool wasBusy = part.isBusy();
  resumeMain(part);
  if (!wasBusy) work(part);
}

[[gnu::noinline]] void Jobs::resumeMain(PartState& part) {
  // Nothing is left of a `main` whose last act was a `goto`.
  const Index body = Scheduler::endWait(part.task(TaskKind::Main));
  if (body != kNone) followMain(part, bodies_.resume(part, TaskKind::Main, body));
}

// Acts on how `main` has stopped.
void Jobs::followMain(PartState& part, const vm::Outcome& outcome) {
  const Index body = storage_.suspend(part.index, state_.stack, outcome.rest);
  if (outcome.kind == vm::Outcome::Kind::Goes) {
    Scheduler::waitForTransition(part.task(TaskKind::Main), body);
    const Index event = state_.events.create(part.index, event::GotoFromMain{outcome.state});
    const bool isFree = !part.isBusy() && part.mailbox.empty();
    return isFree ? begin(part, event) : part.mailbox.put(state_.events, event);
  }
  tracer_.endStep(part);
  if (outcome.kind == vm::Outcome::Kind::Waits) {
    scheduler_.waitUntil(part, TaskKind::Main, body, later(state_.now, outcome.delay));
  }
}

void Jobs::releaseThread(PartState& part, Index thread) {
  const Thread& declared = program_.threads[thread];
  scheduler_.schedule(later(state_.now, declared.period), part.index, event::ThreadRelease{thread});
  ThreadState& progress = state_.threads[thread];
  if (!std::exchange(progress.isUnfinished, true)) {
    offer(part, state_.events.create(part.index, event::ThreadStep{thread}));
  } else if (!std::exchange(progress.hasOverrun, true)) {
    tracer_.note(part.index, declared.place,
                 concat("thread ", declared.name, " overran its period of ", durationText(declared.period),
                        "; a release is skipped whenever the previous step is unfinished"));
  }
}

void Jobs::testWhens(PartState& part) {
  if (!part.isBusy() && !part.isStoodIn) work(part);
}

}  // namespace arche
