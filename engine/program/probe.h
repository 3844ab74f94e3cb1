// Where a named value lies in a run. names.h finds it.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/basics.h"
#include "engine/program/statistic.h"

namespace arche {

// Something that the run works out when it is read: how its platform stands, or a figure of a statistic.
struct Measure {
  enum class Kind : std::uint8_t {
    Up,
    ThreadStatus,
    Response,
    WorstResponse,
    Misses,
    Skipped,
    CpuLoad,
    BusLoad,
    WorstFrame,
    MemoryUsed,
    Statistic,
    TimeAverage
  };

  Kind kind = Kind::Up;
  Index row = kNone;    // of the part, the thread, the CPU, the bus or the memory
  Index frame = kNone;  // among the bus's, or among the part's statistics
  Figure figure = Figure::Count;

  // It changes between events too.
  [[nodiscard]] bool driftsWithTime() const {
    return kind == Kind::CpuLoad || kind == Kind::BusLoad || kind == Kind::TimeAverage;
  }
};

// Where to read a named value in a run.
struct Probe {
  enum class Kind : std::uint8_t { State, Param, Var, Continuous, PortField, Output, Measure };

  // Several messages on a port may have a field of one name; the one that passed last gives the value.
  struct Carrier {
    Index stamp = 0;
    Index slot = 0;
    Index type = kNone;
  };

  Kind kind = Kind::Var;
  Index part = kNone;
  Index type = kNone;  // kNone for a state
  Index slot = 0;      // in the run's data; an output's Drive
  std::vector<Carrier> carriers;
  Measure measure;
};

}  // namespace arche
