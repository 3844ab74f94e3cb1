// An expression over a whole run, as test plans and invariants write them. It belongs to no part: what it reads is
// copied into its frame first, so the code itself never reaches the run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/program/probe.h"

namespace arche {

class Names;

struct Observed {
  enum class Kind : std::uint8_t {
    Value,      // of the probe
    InStates,   // whether the part is in all of `states`
    StateName,  // the name of its leaf: `states` has a string for each state
    Count,      // the sum of the slots in `counts`
  };

  Kind kind = Kind::Value;
  std::string name;
  Index part = kNone;
  std::vector<Index> states;
  std::vector<Index> counts;
  Index type = kNone;
  Index inFrame = 0;
  Probe probe;  // not stored: it is found again from the name
};

// A read, and the part whose events alone can change it. With kNone it may change at any time.
struct Dependency {
  Index part = kNone;
  Index read = kNone;
};

struct PlanExpression {
  Index function = kNone;  // its result starts the frame
  Index type = kNone;
  std::vector<Observed> reads;
  Index onlyPart = kNone;   // when it reads the changing values of just one
  bool spansParts = false;  // the run decides which of an array of parts it reads
  bool readsClock = false;
  std::vector<Dependency> dependencies;  // in order of part; not stored
  Index changer = kNone;                 // when the events of one part alone can change its value; not stored

  [[nodiscard]] bool exists() const { return function != kNone; }
  // Whether it reads something that moves between events.
  [[nodiscard]] bool readsNetwork() const;
  // Fills in what is not stored. Throws a Refusal for a name that means nothing.
  void resolve(const Names& names);
};

// What must hold in every run of a system.
struct Invariant {
  std::string name;
  Index place = kNone;
  PlanExpression condition;
};

}  // namespace arche
