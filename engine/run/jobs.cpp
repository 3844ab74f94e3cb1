// A part does one job at a time, and keeps it through its waits. Functions here that return a bool say whether the job
// can go on at once; false means that one of its bodies waits.
#include "engine/base/text.h"
#include "engine/run/posting.h"
#include "engine/run/run.h"

namespace arche {

void Run::offerJob(Index event) {
  Activity& activity = activities_[queue_[event].part];
  if (activity.job != kNone) return queue_.append(activity.waiting, event);
  startJob(activity, event);
  work(activity);
}

void Run::startJob(Activity& activity, Index eventIndex) {
  activity.job = eventIndex;
  activity.stage = Stage::Finished;
  const Event event = queue_[eventIndex];
  if (event.isMessage()) {
    activity.port = arrivalPort(event);
    activity.payload = event.detail;
    activity.portMessage = findPortMessage(*ports_[activity.port].receives, event.message);
    activity.stage = activity.portMessage == nullptr ? Stage::Offer : Stage::OnReceive;
    activity.taken = activity.portMessage != nullptr && !activity.portMessage->numbers.empty();
    return;
  }
  switch (event.what) {
    case Happening::Timeout:
      if (!isVoid(event) && guardHolds(activity, activity.component->machine.transitions[event.subject])) {
        selectOnly(activity, event.subject);
      }
      return;
    case Happening::StartMachine:
      return beginStart(activity);
    case Happening::GotoFromMain:
      return beginGoto(activity, event.subject);
    default:
      activity.stage = Stage::Handler;
  }
}

// Goes on until the part has nothing to do, or its job waits.
void Run::work(Activity& activity) {
  for (;;) {
    if (activity.job != kNone) {
      if (!continueJob(activity)) return;
      finishJob(activity);
      if (activity.job != kNone) continue;
    }
    if (!activity.component->machine.whens.empty() && select(activity, Trigger::When)) {
      countStep(activity.part);
      activity.job = queue_.create({now_, Happening::When, activity.part});
    } else if (!activity.waiting.empty()) {
      startJob(activity, queue_.takeFirst(activity.waiting));
    } else {
      return;
    }
  }
}

bool Run::continueJob(Activity& activity) {
  for (;;) {
    bool goesOn = true;
    if (activity.phase != Phase::Settled) {
      goesOn = continueTransition(activity);
    } else if (const Index body = activity.parked; body != kNone) {
      activity.parked = static_cast<Index>(bodyBelow(body));
      goesOn = followJobBody(activity, resume({activity, activity.job}, body));
    } else if (activity.stage != Stage::Finished) {
      goesOn = advanceStage(activity);
    } else {
      return true;
    }
    if (!goesOn) return false;
  }
}

bool Run::advanceStage(Activity& activity) {
  const Event& event = queue_[activity.job];
  if (event.what == Happening::Step) {
    activity.stage = Stage::Finished;
    return runInJob(activity, program_->threads[event.subject].function);
  }
  while (activity.stage != Stage::Offer) {
    const bool receiving = activity.stage == Stage::OnReceive;
    const Index function = receiving ? activity.portMessage->onReceive : activity.portMessage->handler;
    activity.stage = receiving ? Stage::Handler : Stage::Offer;
    if (function == kNone) continue;
    activity.taken = true;
    return runInJob(activity, function);
  }
  activity.stage = Stage::Finished;
  scratch_.falseGuards.clear();
  const bool offered = activity.portMessage != nullptr && activity.component->machine.exists();
  const bool fires = offered && select(activity, Trigger::Message, event.message);
  if (!fires && !activity.taken && traces()) traceIgnored(activity);
  return true;
}

void Run::finishJob(Activity& activity) {
  const Event event = queue_[activity.job];
  queue_.release(activity.job);
  activity.job = kNone;
  endStep(activity);
  if (event.isMessage()) {
    heap_.release(event.detail, program_->messages[event.message].size);
  } else if (event.what == Happening::Step) {
    threads_[event.subject].unfinished = false;
  } else if (event.what == Happening::GotoFromMain && event.detail != kNone) {
    followMain(activity, resume({activity, kNone}, event.detail));
  }
}

bool Run::runInJob(Activity& activity, Index function) {
  return followJobBody(activity, call({activity, activity.job}, function));
}

bool Run::followJobBody(Activity& activity, const Outcome& outcome) {
  if (outcome.waits()) {
    scheduleResumption(Happening::ResumeJob, activity.part, outcome);
    return false;
  }
  if (outcome.kind == Outcome::Kind::Goes) {
    if (outcome.body != kNone) bodyBelow(outcome.body) = std::exchange(activity.parked, outcome.body);
    beginGoto(activity, static_cast<Index>(outcome.value));
  }
  return true;
}

void Run::followMain(Activity& activity, const Outcome& outcome) {
  if (outcome.kind != Outcome::Kind::Goes) endStep(activity);
  if (outcome.waits()) {
    scheduleResumption(Happening::ResumeMain, activity.part, outcome);
  } else if (outcome.kind == Outcome::Kind::Goes) {
    const Index event =
        queue_.create({now_, Happening::GotoFromMain, activity.part, static_cast<Index>(outcome.value), outcome.body});
    const bool isFree = activity.job == kNone && activity.waiting.empty();
    isFree ? startJob(activity, event) : queue_.append(activity.waiting, event);
  }
}

void Run::scheduleResumption(Happening what, Index part, const Outcome& outcome) {
  const Index event = enqueue({later(now_, outcome.value), what, part, kNone, outcome.body});
  if (outcome.kind == Outcome::Kind::Sleeps) [[unlikely]]
    scripts_.sleepers[scripts_.lastToSleep] = event;
}

// The queue cannot move an event, so the one that was planned stays behind as a timeout of no state, which is void.
void Run::wake(Slot task) {
  const auto sleeper = scripts_.sleepers.find(task);
  if (isRehearsing_ || sleeper == scripts_.sleepers.end()) return;
  Event& planned = queue_[sleeper->second];
  scripts_.sleepers.erase(sleeper);
  const Event resumption{now_, planned.what, planned.part, kNone, planned.detail};
  planned.what = Happening::Timeout;
  enqueue(resumption);
}

void Run::release(const Event& event) {
  const Thread& thread = program_->threads[event.subject];
  schedule({later(now_, thread.period), Happening::Release, event.part, event.subject});
  ThreadState& state = threads_[event.subject];
  if (!std::exchange(state.unfinished, true)) {
    offerJob(queue_.create({now_, Happening::Step, event.part, event.subject}));
  } else if (!std::exchange(state.noted, true)) {
    report(TraceKind::Note, event.part, thread.place,
           concat("thread ", thread.name, " overran its period of ", durationText(thread.period),
                  "; a release is skipped whenever the previous step is unfinished"));
  }
}

}  // namespace arche
