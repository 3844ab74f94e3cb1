// One island's way through a run. It keeps the last point that counts, and plans one step ahead, up to the first
// crossing in it. Any time within that step is read from its interpolant, so reading changes nothing.
#pragma once

#include <optional>
#include <vector>

#include "engine/run/network/step_audit.h"
#include "engine/run/network/switching.h"

namespace arche {

// A time at which someone who draws or tests a value should read it.
struct Look {
  Time time = kNever;
  bool mayJump = false;
};

// How well a reader needs an island's values inside a step.
enum class Fidelity : std::uint8_t {
  Sketch,  // only to see the shape of a guard's curves, so a cubic may stand for RK4's shorter step
  Guard,   // the loops' unknowns may be rough, unless guards read them
  Full,
};

// Functions that give a bool give false when the island has no solution; `failure` then says why.
class IslandRun {
 public:
  IslandRun(const Program& program, const Island& island, SolverMemory& memory, const Slot* data);

  // Something that its equations read may have changed, or a state has been given a value.
  void touch();
  void assign(const Placement& placement);
  // Splits the step at `now` if anything really differs.
  bool takeChanges(SolverMemory& memory, Time now, const Slot* data);

  // Unless a step is planned already.
  void plan(SolverMemory& memory);
  // The first whole time that the planned step does not go past, and the last that it reaches.
  [[nodiscard]] Time due() const;
  [[nodiscard]] Time horizon() const { return isPlanned_ ? to_.time.whole : from_.time.whole; }
  // Takes steps until one goes past `time` or ends there.
  bool advanceTo(SolverMemory& memory, Time time);
  // Goes up whenever values may have changed in a way that no search within a step has seen.
  [[nodiscard]] std::int64_t breaks() const { return breaks_; }

  // All its values at a time within the planned step. They last until it is next used.
  struct Reading {
    const double* values;
    bool isNew;
  };
  Reading read(SolverMemory& memory, Time time, const Slot* data, Fidelity fidelity);
  [[nodiscard]] Look nextLook(Time now) const;

  std::vector<Notice>& notices() { return notices_; }
  [[nodiscard]] const NetworkFailure& failure() const { return failure_; }
  [[nodiscard]] const Stepper& stepper() const { return stepper_; }
  [[nodiscard]] const Switching& switching() const { return switching_; }
  [[nodiscard]] std::int64_t crossings() const { return crossings_; }
  [[nodiscard]] std::int64_t changes() const { return changes_; }
  [[nodiscard]] std::int64_t effort() const { return stepper_.effort() + effortOfSettling_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  enum class Ending : std::uint8_t { Plain, Crossing, Forced, DelayedBreak, Failure };

  [[nodiscard]] Evaluator evaluatorIn(SolverMemory& memory) const {
    return {*program_, *island_, memory.evaluator, histories_};
  }
  [[nodiscard]] FineTime furthest() const;
  bool commit(SolverMemory& memory);
  bool record(const Evaluator& evaluator, SolverMemory& memory);
  void noteStiffness();
  bool restart(SolverMemory& memory, bool isCrossing, std::optional<Ties>& ties);
  [[nodiscard]] bool differs(const Evaluator& evaluator, const Slot* data) const;
  std::optional<Ties> applyChanges(const Evaluator& evaluator, NetworkPoint& point, const Slot* data) const;
  void noteUnmetAssignments(const Evaluator& evaluator);
  void sketch(const Evaluator& evaluator, const FineTime& moment);
  void failForWantOfSteps(const Evaluator& evaluator);

  const Program* program_;
  const Island* island_;
  NetworkPoint from_;
  NetworkPoint to_;
  bool isPlanned_ = false;
  Ending ending_ = Ending::Plain;
  Stepper stepper_;
  Switching switching_;
  StepAudit audit_;
  std::vector<History> histories_;
  Index roughness_ = History::kSwitched;  // at the start of the step

  bool isTouched_ = false;
  std::vector<Placement> assignments_;
  NetworkPoint shown_;
  Time shownTime_ = -1;
  Fidelity shownFidelity_ = Fidelity::Full;
  // Where a reader has found a change waiting, as it was before that. The step will be cut there.
  NetworkPoint cut_;
  Time cutTime_ = -1;

  std::vector<Notice> notices_;
  bool hasNotedStiffness_ = false;
  NetworkFailure failure_;
  std::int64_t breaks_ = 0;
  std::int64_t crossings_ = 0;
  std::int64_t changes_ = 0;
  std::int64_t effortOfSettling_ = 0;
};

}  // namespace arche
