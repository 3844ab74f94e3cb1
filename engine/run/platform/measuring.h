// Reads what the platform measures, and how each lane of a schedule stands.
#pragma once

#include <string>

#include "engine/run/state.h"

namespace arche {

// The present value of a probe other than a state. It lasts until the run is next used.
struct Reading {
  Index type = kNone;
  const Slot* slots = nullptr;
};

// For a probe that lies in the run's data.
Reading readField(const RunState& state, const Probe& probe);
Slot readMeasure(const Executable& executable, const RunState& state, const Measure& measure);
// The busy share of the time so far.
double loadOfChannel(const RunState& state, Index channel);

// What a core runs, or a channel carries. A thread's own lane has none.
struct Occupant {
  Index thread = kNone;
  Index part = kNone;
  Index message = kNone;
  bool isMain = false;

  auto operator<=>(const Occupant&) const = default;
};

struct LaneState {
  Status status = Status::Idle;
  Occupant occupant;
  Time runsFrom = 0;  // until then it is Switching, and no event marks the change
};

LaneState readLane(const Executable& executable, const RunState& state, Index lane);
// `scan`, `door SPEED`, `door.main`
std::string nameOf(const Program& program, const Occupant& occupant);

}  // namespace arche
