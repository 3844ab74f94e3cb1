// The physical network among the events. Between two instants it takes the islands' steps, and it stops time early
// where a part's `when` on the network comes true, to the nanosecond.
#pragma once

#include <vector>

#include "engine/program/input.h"
#include "engine/run/when_search.h"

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
        whens_(program, state, machines, rehearsal) {}

  // Takes the network up to `limit`, or to an earlier time at which it schedules something. The present instant's
  // events must all be done. Gives false when the run's work reaches `workLimit` first.
  bool advance(Time limit, std::int64_t workLimit);
  void push(const PushInput& input);

 private:
  bool takeChanges();
  void plan(Index island);
  Time findCrossing(Index island);
  void stepTo(Time stop);
  void report(Index island, bool isSound);
  void write(const Notice& notice);

  const Program& program_;
  RunState& state_;
  Solver& solver_;
  Tracer& tracer_;
  Scheduler& scheduler_;
  WhenSearch whens_;
  std::vector<Index> parts_;
};

}  // namespace arche
