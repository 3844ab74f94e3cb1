// What a part does with its events. It does one job at a time: a message, a timeout, a thread's step, a `goto` from its
// `main`. It keeps the job through every wait in it, and whatever comes meanwhile stays in its mailbox. Its `main` runs
// beside the jobs, as a task of its own.
#pragma once

#include <vector>

#include "engine/run/machines.h"
#include "engine/run/processors.h"

namespace arche {

// Each of the public functions goes on until the part has nothing more to do, or its job waits.
class Jobs {
 public:
  Jobs(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, Scheduler& scheduler,
       Processors& processors, Deferrals& deferrals, Waits& waits, Bodies& bodies, Machines& machines)
      : executable_(executable),
        program_(executable.program),
        state_(state),
        tracer_(tracer),
        storage_(storage),
        scheduler_(scheduler),
        processors_(processors),
        deferrals_(deferrals),
        waits_(waits),
        bodies_(bodies),
        machines_(machines) {}

  // Adds the events that start the part's machine and its `main`.
  void listStart(const PartState& part, EventList& events);
  // Makes the event the part's job, now or when its turn comes. The job releases it.
  void offer(PartState& part, Index event);
  // Likewise for a message, at a part that is not diverted.
  void offerMessage(PartState& part, Index event, const event::Arrival& arrival, const Inlet& inlet);

  // Likewise for a timeout that has not been cancelled, and for a thread's step.
  void offerTimeout(PartState& part, Index event, Index transition);
  void offerStep(PartState& part, Index thread);
  // Gives a message to the body that waits for it, in place of its job. Says whether that has dealt with it.
  bool deliver(PartState& part, Index event);
  void startMain(PartState& part);
  void resume(PartState& part, TaskKind task);
  // For when something outside the part has changed its values. A busy part tests its `when`s at the end of its job.
  void testWhens(PartState& part);

  // Ends the part's job, its `main`, its mailbox and its machine where they stand. No body runs.
  void abandon(PartState& part);
  // Releases an event that will never be handled.
  void discard(Index event) { releaseEvent(executable_, state_, event); }

 private:
  using Stage = Job::Stage;

  void queue(PartState& part, Index event);
  Index takeQueued(PartState& part);
  void work(PartState& part);
  bool beginNext(PartState& part);
  void begin(PartState& part, Index event);
  void beginMessage(PartState& part, Index event, const event::Arrival& arrival, const Inlet& inlet);
  bool carryOn(PartState& part);
  bool runStages(PartState& part);
  bool runStep(PartState& part, Index thread);
  bool runBefore(PartState& part, Stage next, Index function);
  void traceIgnored(const PartState& part);
  trace::Ignored recordOf(const PartState& part, Index event);
  void finish(PartState& part);
  void finishStep(PartState& part, Index thread);
  void finishMessage(PartState& part);
  void setFree(PartState& part);

  bool followJobBody(PartState& part);
  void pause(PartState& part, TaskKind task, Index body);
  void sleep(PartState& part, TaskKind task, Index body, Time delay);
  void pauseOnPlatform(PartState& part, TaskKind task, Index body);
  void leaveCore(const PartState& part, TaskKind task);
  bool resumeAfterGoto(PartState& part);
  void followMain(PartState& part, bool isOver);
  void followGotoFromMain(PartState& part, Index body);
  void resumeJob(PartState& part);
  void resumeMain(PartState& part);
  void afterMain(PartState& part, bool wasBusy);

  // afterwork.cpp
  bool beginAfterwork(PartState& part);
  void sample(PartState& part);
  bool retest(PartState& part);
  void pauseWithAfterwork(PartState& part, TaskKind task, Index body);
  void offerOrDefer(PartState& part);
  void dropPending(PartState& part);

  const Executable& executable_;
  const Program& program_;
  RunState& state_;
  Tracer tracer_;
  Storage& storage_;
  Scheduler& scheduler_;
  Processors& processors_;
  Deferrals& deferrals_;
  Waits& waits_;
  Bodies& bodies_;
  Machines& machines_;
  std::vector<Slot> leaves_;
};

}  // namespace arche
