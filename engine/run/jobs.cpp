// A job from its beginning to its end, and what the waits and `goto`s of bodies come to.
#include "engine/run/jobs.h"

#include <algorithm>
#include <utility>

#include "engine/run/inlining.h"

namespace arche {
namespace {

bool isSettled(const PartState& part) { return part.transition.phase == TransitionProgress::Phase::Settled; }

}  // namespace

void Jobs::listStart(const PartState& part, EventList& events) {
  if (part.isStoodIn) return;
  EventPool& pool = state_.events;
  // An average over time begins with the first values.
  if (std::ranges::any_of(part.component->statistics, &Statistic::isOverTime))
    pool.append(events, pool.create(part.index, event::TestWhens{}));
  if (part.machine().exists()) pool.append(events, pool.create(part.index, event::StartMachine{part.life}));
  if (part.component->main != kNone) pool.append(events, pool.create(part.index, event::StartMain{part.life}));
}

[[gnu::noinline]] void Jobs::queue(PartState& part, Index event) {
  part.mailbox.put(state_.events, event);
  if (part.takesTime) [[unlikely]]
    processors_.addWaiter(part, event);
}

Index Jobs::takeQueued(PartState& part) {
  const Index event = part.mailbox.takeFirst(state_.events);
  if (tracer_.steps() != nullptr && part.health == Health::Up) tracer_.steps()->stepBegins(part.index, event);
  if (part.takesTime) [[unlikely]]
    processors_.removeWaiter(part, event);
  return event;
}

void Jobs::offer(PartState& part, Index event) {
  if (part.isBusy()) return queue(part, event);
  begin(part, event);
  work(part);
}

ARCHE_FLATTEN_AGAIN void Jobs::offerMessage(PartState& part, Index event, const event::Arrival& arrival,
                                            const Inlet& inlet) {
  if (part.isBusy()) [[unlikely]]
    return part.mailbox.put(state_.events, event);
  beginMessage(part, event, arrival, inlet);

  // The usual job runs straight through. Whatever else it comes to is left to `work`, which can go on from any point.
  if (!runStages(part)) [[unlikely]] {
    if (followJobBody(part)) work(part);
    return;
  }
  if (!isSettled(part) || part.hasAfterwork) [[unlikely]]
    return work(part);
  finishMessage(part);
}

[[gnu::noinline]] void Jobs::offerTimeout(PartState& part, Index event, Index transition) {
  if (part.isBusy()) return queue(part, event);
  part.job.event = event;
  machines_.timeOut(part, transition);
  work(part);
}

void Jobs::offerStep(PartState& part, Index thread) {
  const Index event = state_.events.create(part.index, event::ThreadStep{thread});
  if (part.isBusy()) [[unlikely]]
    return queue(part, event);
  part.job.event = event;
  if (!runStep(part, thread)) [[unlikely]] {
    if (followJobBody(part)) work(part);
    return;
  }
  if (!isSettled(part) || part.hasAfterwork) [[unlikely]]
    return work(part);
  finishStep(part, thread);
}

[[gnu::noinline, gnu::flatten]] void Jobs::work(PartState& part) {
  do {
    // Finishing a job may begin another at once, when `main` goes on and runs `goto` again.
    while (part.isBusy()) {
      if (!carryOn(part)) return;
      finish(part);
    }
  } while (beginNext(part));
}

bool Jobs::beginNext(PartState& part) {
  if (part.hasAfterwork && beginAfterwork(part)) return true;
  if (part.mailbox.empty()) return false;
  begin(part, takeQueued(part));
  return true;
}

[[gnu::noinline]] void Jobs::begin(PartState& part, Index event) {
  const Event& begun = state_.events[event];
  if (const auto* arrival = begun.as<event::Arrival>()) {
    return beginMessage(part, event, *arrival, executable_.inlets[arrival->inlet]);
  }
  part.job.event = event;
  if (const auto* timeout = begun.as<event::Timeout>()) {
    // Its state may have been left while it was in the mailbox.
    if (!isCancelled(state_, begun)) machines_.timeOut(part, timeout->transition);
  } else if (const auto* going = begun.as<event::GotoFromMain>()) {
    machines_.goTo(part, going->state);
  } else if (begun.as<event::StartMachine>() != nullptr) {
    machines_.start(part);
  } else {
    part.job.stage = Stage::ThreadStep;
  }
}

void Jobs::beginMessage(PartState& part, Index event, const event::Arrival& arrival, const Inlet& inlet) {
  Job& job = part.job;
  job.event = event;
  job.payload = arrival.payload;
  job.inlet = &inlet;
  job.stage = Stage::OnReceive;
}

// Runs the job's bodies, one after another. Gives false when one of them waits, and true when none is left.
bool Jobs::carryOn(PartState& part) {
  // A transition comes first, then the bodies that began it by `goto`, then the rest of the job.
  for (;;) {
    bool isOver = true;
    if (!isSettled(part)) {
      isOver = machines_.advance(part);
    } else if (part.job.heldAtGoto != kNone) [[unlikely]] {
      isOver = resumeAfterGoto(part);
    } else if (part.job.stage != Stage::Finished) {
      isOver = runStages(part);
    } else {
      return true;
    }
    if (!isOver && !followJobBody(part)) [[unlikely]]
      return false;
  }
}

// A message goes to its port's `on-receive`, then to its handler, then to the machine. Each stage moves the job on
// before it runs a body, and gives false if that body stops.
ARCHE_FLATTEN_AGAIN bool Jobs::runStages(PartState& part) {
  Job& job = part.job;
  if (job.stage == Stage::ThreadStep) return runStep(part, state_.events[job.event].as<event::ThreadStep>()->thread);
  const Inlet& inlet = *job.inlet;
  if (job.stage == Stage::OnReceive && inlet.onReceive != kNone && !runBefore(part, Stage::Handler, inlet.onReceive))
    return false;
  if (job.stage != Stage::Offer && inlet.handler != kNone && !runBefore(part, Stage::Offer, inlet.handler))
    return false;
  job.stage = Stage::Finished;
  if (inlet.mayBeDeferred) [[unlikely]] {
    offerOrDefer(part);
    return true;
  }
  using Reaction = Machines::Reaction;
  const Reaction reaction = inlet.listed == nullptr ? Reaction::None : machines_.offerMessage(part, inlet);
  if (reaction == Reaction::None && (inlet.listed == nullptr || !inlet.listed->isTakenByPort())) traceIgnored(part);
  return reaction != Reaction::BodyStopped;
}

bool Jobs::runStep(PartState& part, Index thread) {
  const Index step = program_.threads[thread].function;
  if (part.takesTime) bodies_.skipWcetOf(step);
  return runBefore(part, Stage::Finished, step);
}

[[gnu::noinline, gnu::flatten]] bool Jobs::runBefore(PartState& part, Stage next, Index function) {
  part.job.stage = next;
  return bodies_.run(part, function);
}

[[gnu::noinline]] void Jobs::traceIgnored(const PartState& part) {
  tracer_.write(part.index, [&] {
    trace::Ignored record = recordOf(part, part.job.event);
    if (part.job.inlet->listed != nullptr) record.declined = machines_.declined();
    return record;
  });
}

trace::Ignored Jobs::recordOf(const PartState& part, Index event) {
  const event::Arrival& arrival = *state_.events[event].as<event::Arrival>();
  leaves_.clear();
  Configuration(state_, part).appendCurrentLeaves(leaves_);
  return {.port = arrival.port,
          .message = executable_.inlets[arrival.inlet].message,
          .leaves = leaves_,
          .from = senderOf(program_, arrival)};
}

void Jobs::finish(PartState& part) {
  const Event& finished = state_.events[part.job.event];
  if (const auto* step = finished.as<event::ThreadStep>()) return finishStep(part, step->thread);
  leaveCore(part, TaskKind::Job);
  if (finished.as<event::Arrival>() != nullptr) return finishMessage(part);
  const bool wasGotoFromMain = finished.as<event::GotoFromMain>() != nullptr;
  setFree(part);
  if (wasGotoFromMain) resumeMain(part);
}

void Jobs::finishStep(PartState& part, Index thread) {
  ThreadState& progress = state_.threads[thread];
  progress.isUnfinished = false;
  if (program_.platform.isOn) {
    if (part.takesTime) processors_.leave(thread);
    progress.hasResponded = true;
    progress.response = state_.now - progress.released;
    progress.worst = std::max(progress.worst, progress.response);
    tracer_.laneChanged(executable_.platformMap.threadLane(thread));
  }
  setFree(part);
}

void Jobs::leaveCore(const PartState& part, TaskKind task) {
  if (part.takesTime) [[unlikely]]
    processors_.leave(part, task);
}

void Jobs::finishMessage(PartState& part) {
  state_.heap.release(part.job.payload, part.job.inlet->size);
  setFree(part);
}

void Jobs::setFree(PartState& part) {
  state_.events.release(std::exchange(part.job.event, kNone));
  tracer_.endStep(part);
}

// Acts on a body of the job that has stopped. Gives false when the job must wait.
[[gnu::noinline]] bool Jobs::followJobBody(PartState& part) {
  const vm::Registers& stopped = bodies_.stopped();
  if (bodies_.outcome() != vm::Outcome::Goes) {
    pause(part, TaskKind::Job, storage_.suspend(part.index, state_.stack, stopped.rest));
    return false;
  }
  Index& held = part.job.heldAtGoto;
  if (stopped.rest.exists()) held = storage_.suspend(part.index, state_.stack, stopped.rest, held);
  machines_.goTo(part, stopped.state);
  return true;
}

// Makes a task wait for the delay or the core that its body has stopped for.
ARCHE_FLATTEN_AGAIN void Jobs::pause(PartState& part, TaskKind task, Index body) {
  if (part.hasAfterwork) [[unlikely]]
    return pauseWithAfterwork(part, task, body);
  if (program_.platform.isOn) [[unlikely]]
    return pauseOnPlatform(part, task, body);
  sleep(part, task, body, bodies_.stopped().delay);
}

ARCHE_FLATTEN_AGAIN void Jobs::sleep(PartState& part, TaskKind task, Index body, Time delay) {
  if (delay == kNever) [[unlikely]]
    return Scheduler::waitFor(WaitReason::Signal, part.task(task), body);
  scheduler_.waitUntil(part, task, body, later(state_.now, delay));
}

[[gnu::noinline]] void Jobs::pauseOnPlatform(PartState& part, TaskKind task, Index body) {
  const Time time = bodies_.stopped().delay;
  if (bodies_.outcome() == vm::Outcome::Spends) {
    Scheduler::waitFor(WaitReason::Core, part.task(task), body);
    return processors_.spend(processors_.activityOf(part, task), time);
  }
  leaveCore(part, task);
  sleep(part, task, body, time);
  const auto* step = task == TaskKind::Job ? state_.events[part.job.event].as<event::ThreadStep>() : nullptr;
  if (step != nullptr) tracer_.laneChanged(executable_.platformMap.threadLane(step->thread));
}

[[gnu::noinline]] bool Jobs::resumeAfterGoto(PartState& part) {
  const Index body = part.job.heldAtGoto;
  part.job.heldAtGoto = SuspendedBody::bodyBelow(state_.heap.at(body));
  return bodies_.resume(part, body, TaskKind::Job);
}

void Jobs::startMain(PartState& part) {
  const bool wasBusy = part.isBusy();
  followMain(part, bodies_.run(part, part.component->main, TaskKind::Main));
  afterMain(part, wasBusy);
}

// A job that is under way is waiting, and goes on only if `main` has made its condition true. Otherwise `main` may have
// given the part work.
[[gnu::noinline]] void Jobs::afterMain(PartState& part, bool wasBusy) {
  if (!wasBusy) return work(part);
  if (!part.hasAfterwork) return;
  sample(part);
  if (retest(part)) work(part);
}

void Jobs::resume(PartState& part, TaskKind task) {
  if (task == TaskKind::Job) return resumeJob(part);
  const bool wasBusy = part.isBusy();
  resumeMain(part);
  if (part.isBusy() || part.hasAfterwork || !part.mailbox.empty()) afterMain(part, wasBusy);
}

[[gnu::noinline, gnu::flatten]] void Jobs::resumeJob(PartState& part) {
  if (bodies_.resume(part, Scheduler::endWait(part.task(TaskKind::Job)), TaskKind::Job) || followJobBody(part))
    work(part);
}

// A `main` that waits in a loop is as common as a message, so all of its way is inlined here.
[[gnu::noinline, gnu::flatten]] void Jobs::resumeMain(PartState& part) {
  // Nothing is left of a `main` whose last act was a `goto`.
  const Index body = Scheduler::endWait(part.task(TaskKind::Main));
  if (body != kNone) followMain(part, bodies_.resume(part, body, TaskKind::Main));
}

// Acts on how `main` has stopped.
ARCHE_FLATTEN_AGAIN void Jobs::followMain(PartState& part, bool isOver) {
  if (isOver) {
    leaveCore(part, TaskKind::Main);
    return tracer_.endStep(part);
  }
  const vm::Registers& stopped = bodies_.stopped();
  const Index body = storage_.suspend(part.index, state_.stack, stopped.rest);
  if (bodies_.outcome() != vm::Outcome::Goes) {
    tracer_.endStep(part);
    return pause(part, TaskKind::Main, body);
  }
  followGotoFromMain(part, body);
}

[[gnu::noinline]] void Jobs::followGotoFromMain(PartState& part, Index body) {
  leaveCore(part, TaskKind::Main);
  Scheduler::waitFor(WaitReason::Transition, part.task(TaskKind::Main), body);
  const Index event = state_.events.create(part.index, event::GotoFromMain{bodies_.stopped().state});
  const bool isFree = !part.isBusy() && part.mailbox.empty();
  isFree ? begin(part, event) : queue(part, event);
  if (part.component->awaits) waits_.breakDeadlock(part, TaskKind::Main);
}

void Jobs::testWhens(PartState& part) {
  if (!part.isStoodIn && part.health == Health::Up) afterMain(part, part.isBusy());
}

void Jobs::abandon(PartState& part) {
  if (part.component->keepsPending()) dropPending(part);
  for (Task& task : part.tasks) bodies_.discard(Scheduler::endWait(task));
  while (part.job.heldAtGoto != kNone) {
    const Index below = SuspendedBody::bodyBelow(state_.heap.at(part.job.heldAtGoto));
    bodies_.discard(std::exchange(part.job.heldAtGoto, below));
  }
  while (!part.mailbox.empty()) discard(takeQueued(part));
  if (part.isBusy()) discard(std::exchange(part.job.event, kNone));
  part.job.stage = Stage::Finished;
  if (part.machine().exists()) machines_.halt(part);
  tracer_.endStep(part);
}

}  // namespace arche
