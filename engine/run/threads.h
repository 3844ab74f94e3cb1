// Periodic threads: their releases, their deadlines, and the way from a release to the job that is the step.
#pragma once

#include "engine/run/jobs.h"

namespace arche {

class Threads {
 public:
  Threads(const Executable& executable, RunState& state, Tracer& tracer, Scheduler& scheduler, Processors& processors,
          Jobs& jobs)
      : program_(executable.program),
        map_(executable.platformMap),
        state_(state),
        tracer_(tracer),
        scheduler_(scheduler),
        processors_(processors),
        jobs_(jobs) {}

  // Schedules its first release, counting from now.
  void start(Index thread);
  // At a ThreadRelease event.
  void comeRound(PartState& part, Index thread);
  // Its wcet is spent, so its step becomes a job.
  void takePart(PartState& part, Index thread);
  // A step may still finish in this instant. So whether it is late, and whether a release is skipped, is put off to
  // `review`, at the instant's end.
  void putOff(Index thread);
  void review();
  // Its part has crashed.
  void abandon(Index thread);

 private:
  void release(PartState& part, Index thread);
  void checkDeadline(Index thread);
  void skip(Index thread);

  const Program& program_;
  const PlatformMap& map_;
  RunState& state_;
  Tracer& tracer_;
  Scheduler& scheduler_;
  Processors& processors_;
  Jobs& jobs_;
};

}  // namespace arche
