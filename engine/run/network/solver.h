// A network's way through a run. It keeps the last point that counts, and plans one step ahead: to the next point of
// the grid, or to where a condition of an `if` changes. Any time between them is reached by a scratch step.
#pragma once

#include <vector>

#include "engine/run/network/stepper.h"

namespace arche {

// The first time in (after, until] at which `holds`, given that it does at `until`.
template <typename Predicate>
Time firstTimeWhen(Time after, Time until, Predicate holds) {
  while (until - after > 1) {
    const Time middle = after + (until - after) / 2;
    (holds(middle) ? until : after) = middle;
  }
  return until;
}

// Notices conditions that change back and forth without pause, as friction does at a standstill. Finding each of their
// crossings would take a step for every nanosecond, so for a while they are only tested, many times in a step.
class Chatter {
 public:
  Chatter(Index conditions, Time step) : histories_(conditions), step_(step) {}

  void noteChange(Index condition, Time time);
  [[nodiscard]] bool affects(Index condition, Time time) const {
    return time < until_ && histories_[condition].streak >= kStreak && time < histories_[condition].last + step_;
  }
  [[nodiscard]] bool affectsAny(Time time) const { return time < until_; }

 private:
  static constexpr Index kStreak = 8;

  struct History {
    Time last = 0;
    Index streak = 0;
  };

  std::vector<History> histories_;
  Time step_;
  Time until_ = 0;
};

class Solver {
 public:
  Solver(const Program& program, const Slot* startingData);

  // Something that equations read may have changed.
  void touch() {
    isTouched_ = true;
    shownTime_ = -1;
  }
  [[nodiscard]] bool isTouched() const { return isTouched_; }
  // Splits the step at `time` if the inputs really differ. False when the network then has no solution.
  bool takeInputs(Time time, const Slot* data);

  // The end of the planned step. When `goesOn` abandons it, no step is planned.
  Time plan(const GoesOn* goesOn);
  // -1 when no step is planned.
  [[nodiscard]] Time plannedEnd() const { return plannedEnd_; }
  // Makes `time`, which is within the planned step, the point that counts. False when there is no solution there.
  bool commit(Time time);

  // Writes the quantities and signals at `time`, which is within the planned step, into a run's data.
  void show(Time time, Slot* data);

  void push(Index source, double amount, Time until, Slot* data);
  [[nodiscard]] Time nextPulseEnd() const { return nextPulseEnd_; }
  void endPulses(Time time, Slot* data);

  [[nodiscard]] bool wasStiff() const { return point_.wasStiff; }
  // Goes up whenever the network's values may have jumped.
  [[nodiscard]] std::int64_t jumps() const { return jumps_; }
  // The conditions of `if`s are numbered first, then the network's watchers.
  Chatter& chatter() { return chatter_; }
  [[nodiscard]] Evaluator::Failure failure() { return stepper_.evaluator().failure(); }
  std::int64_t effort() { return stepper_.effort(); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Pulse {
    Index source = kNone;
    double amount = 0;
    Time until = 0;
  };

  bool reach(Time time, SolverPoint& point);
  bool settle(SolverPoint& point);
  [[nodiscard]] bool hasCrossed(const SolverPoint& point, bool evenChattering) const;
  void setSource(Index source, Slot* data);

  const Program* program_;
  Stepper stepper_;
  SolverPoint point_;
  SolverPoint planned_;
  SolverPoint scratch_;
  Time plannedEnd_ = -1;
  bool planIsSound_ = false;
  Time shownTime_ = -1;
  bool isTouched_ = false;
  std::int64_t jumps_ = 0;
  Chatter chatter_;
  std::vector<double> levels_;  // each source with its steps, but not its pulses
  std::vector<Pulse> pulses_;
  Time nextPulseEnd_ = kNever;
};

}  // namespace arche
