// Finds the first nanosecond at which a `when` or a `wait until` on the network comes true, or a `when` is false again
// after firing. A guard is code, not a formula, so it is tried at chosen times. Each comparison that it makes is a
// curve for the search, and its answer can change only where one of those crosses.
#pragma once

#include <vector>

#include "engine/numerics/crossing.h"
#include "engine/run/machines.h"
#include "engine/run/rehearsal.h"

namespace arche {

class WhenSearch final : private Curves {
 public:
  WhenSearch(const Program& program, RunState& state, Machines& machines, Rehearsal& rehearsal)
      : program_(program), state_(state), machines_(machines), rehearsal_(rehearsal) {}

  bool isDue(Index part, Time time);
  // After now, and up to `horizon`. Gives kNever when none of these parts has one due. A very long search ends at a
  // time at which none is.
  Time find(std::span<const Index> parts, Time horizon);

 private:
  struct Guard {
    Index part = kNone;
    const Transition* transition = nullptr;
    const Wait* wait = nullptr;  // in place of a transition
    Index endOfCurves = 0;
  };

  void listGuards(Index part);
  bool tryGuard(const Guard& guard, Time time);
  void begin(Time time, Time horizon);
  void take(Sample& sample) override;
  bool isQuietInSketch();

  const Program& program_;
  RunState& state_;
  Machines& machines_;
  Rehearsal& rehearsal_;

  Time origin_ = 0;  // of the samples' times
  Fidelity fidelity_ = Fidelity::Guard;
  bool wasDue_ = false;
  double turnsPerNanosecond_ = 0;
  std::vector<Guard> guards_;
  std::vector<Index> positions_;  // beside the bands: the instruction that gives each curve
  std::vector<Band> bands_;
  Sample first_;
  Sample last_;
  CrossingSearch search_;
};

}  // namespace arche
