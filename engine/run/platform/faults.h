// Begins and ends faults, whether a block or an input asks for them.
#pragma once

#include <vector>

#include "engine/run/threads.h"

namespace arche {

class Faults {
 public:
  Faults(const Executable& executable, RunState& state, Tracer& tracer, Scheduler& scheduler, Transport& transport,
         Processors& processors, Jobs& jobs, Threads& threads)
      : program_(executable.program),
        map_(executable.platformMap),
        state_(state),
        faults_(state.platform.faults),
        tracer_(tracer),
        scheduler_(scheduler),
        transport_(transport),
        processors_(processors),
        jobs_(jobs),
        threads_(threads) {}

  // Schedules the first of each block.
  void start();
  void begin(const event::FaultBegins& due);
  void end(const event::FaultEnds& due);
  void take(const FaultInput& input);

  // Keeps an event of a frozen part until it resumes.
  void hold(const PartState& part, Index event) { state_.events.append(faults_.outages[part.index].held, event); }

 private:
  void scheduleNext(Index block);
  void write(const FaultInput& fault, FaultKind kind, Index block);
  void impose(const FaultInput& fault, Time until);
  // Whether a block's fault has reached its end, and is still there to be lifted.
  bool wouldLift(const FaultInput& fault);
  void lift(const FaultInput& fault);
  void healCut(const Cut& healed);
  std::vector<FaultState::Partition>::iterator findPartition(const FaultInput& fault);

  // Of the fault's parts, those that are in this health, and were to stay so no later than `until`.
  void bringBack(const FaultInput& fault, Health health, Time until);
  [[nodiscard]] bool isDue(Index part, Health health, Time until) const;
  void crash(PartState& part, Time until);
  void freeze(PartState& part, Time until);
  void restart(PartState& part, EventList& events);
  void resume(PartState& part, EventList& events);
  template <typename Visit>
  void forEachActivity(const PartState& part, Visit visit);

  void stick(const FaultInput& fault, Time until);
  std::vector<FaultState::StuckField>::iterator findStuck(const FaultInput& fault);
  void unstick(std::vector<FaultState::StuckField>::iterator stuck);
  void divertAll();

  const Program& program_;
  const PlatformMap& map_;
  RunState& state_;
  FaultState& faults_;
  Tracer& tracer_;
  Scheduler& scheduler_;
  Transport& transport_;
  Processors& processors_;
  Jobs& jobs_;
  Threads& threads_;
};

}  // namespace arche
