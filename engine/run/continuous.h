// The physical network among the events. Between two instants it takes the solver's steps, and it stops time early
// where a part's `when` on the network comes true, to the nanosecond.
#pragma once

#include "engine/program/input.h"
#include "engine/run/machines.h"
#include "engine/run/rehearsal.h"

namespace arche {

class Continuous {
 public:
  Continuous(const Program& program, RunState& state, Tracer& tracer, Scheduler& scheduler, Machines& machines,
             Rehearsal& rehearsal)
      : program_(program),
        state_(state),
        solver_(state.network.solver),
        tracer_(tracer),
        scheduler_(scheduler),
        machines_(machines),
        rehearsal_(rehearsal) {}

  // Takes the network up to `limit`, or to an earlier time at which it schedules something. The present instant's
  // events must all be done. Gives false when the run's work reaches `workLimit` first.
  bool advance(Time limit, std::int64_t workLimit, const GoesOn* goesOn);
  void push(const PushInput& input);

 private:
  bool settle();
  void stepTo(Time stop);
  void reportOnSolver(bool isSound, bool wasStiff);
  Time findCrossing(Time until);
  bool hasWhenDue(Index watcher, Time time);
  // A watcher's number among the solver's conditions, for telling when it chatters.
  [[nodiscard]] Index conditionOf(Index watcher) const { return sizeOf(program_.network.conditions) + watcher; }

  const Program& program_;
  RunState& state_;
  Solver& solver_;
  Tracer& tracer_;
  Scheduler& scheduler_;
  Machines& machines_;
  Rehearsal& rehearsal_;
};

}  // namespace arche
