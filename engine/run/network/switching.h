// An island's conditions through a run: where in a step one leaves its cell, and what is done about those that change
// back and forth without pause. Such a one is held on its limit if that gives what endless switching would come to.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/run/network/notice.h"
#include "engine/run/network/solver_memory.h"
#include "engine/run/network/stepper.h"

namespace arche {

class Switching {
 public:
  explicit Switching(const Island& island) : tracks_(island.conditions.size()), slacks_(island.conditions.size()) {}

  // The first moment in the step at which the mode no longer holds.
  std::optional<FineTime> findCrossing(const Evaluator& evaluator, SolverMemory& memory, Stepper& stepper,
                                       const NetworkPoint& from, const NetworkPoint& to);
  // While a condition chatters, it is tested only at the ends of steps, which go no further than this.
  [[nodiscard]] Time nextTest(const Network& network, Time now) const;
  // After each step.
  void follow(const Evaluator& evaluator, const NetworkPoint& from, const NetworkPoint& end);

  struct Change {
    const NetworkPoint& before;
    NetworkPoint& point;
    SettleOptions options;
    bool isCrossing = false;
  };
  // Finds the new mode. False when there is none; the memory's settler says why.
  bool settle(const Evaluator& evaluator, SolverMemory& memory, Change change, std::vector<Notice>& notices);

  [[nodiscard]] std::span<const double> slacks() const { return slacks_; }
  [[nodiscard]] std::int64_t crossingsOf(Index condition) const { return tracks_[condition].crossings; }

 private:
  struct Track {
    std::array<double, 2> peaks{};  // how far the argument has been from its limits, on the lower and the upper side
    double limit = 0;               // that it last crossed
    double overshoot = 0;           // at that crossing
    FineTime clearAt;               // when it was first seen well away from the limit since
    Time lastCrossing = 0;
    Index streak = 0;     // of crossings after which it went nowhere
    double widening = 0;  // of its slack, since what it crossed may be rounding
    Time chattersUntil = 0;
    std::int64_t crossings = 0;

    [[nodiscard]] double peak() const { return std::max(peaks[0], peaks[1]); }
  };

  class StepCurves;

  [[nodiscard]] double usualSlack(const Condition& condition, Index number, const Cell& cell) const;
  void noteCrossing(const Evaluator& evaluator, SolverMemory& memory, const Change& change, Index number,
                    std::vector<Notice>& notices);
  bool trySliding(const Evaluator& evaluator, SolverMemory& memory, const Change& change, Index number, bool isAtLimit,
                  std::vector<Notice>& notices);
  bool mendUnsettled(const Evaluator& evaluator, SolverMemory& memory, const Change& change,
                     std::vector<Notice>& notices);
  void startChattering(const Evaluator& evaluator, Index number, Time now, std::vector<Notice>& notices);

  std::vector<Track> tracks_;
  std::vector<double> slacks_;
  Time chattersUntil_ = 0;
};

}  // namespace arche
