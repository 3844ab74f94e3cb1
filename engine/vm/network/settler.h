// Finds the mode of an island after something has changed: cells for its conditions that agree with the values which
// they lead to. The search starts from the mode as it was, so a loop with several solutions stays on its branch.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/vm/network/cells.h"
#include "engine/vm/network/impulses.h"
#include "engine/vm/network/ties.h"

namespace arche {

struct SettleOptions {
  std::span<const double> slacks;  // beside the conditions, or empty: see `HeldCondition::hasLeft`
  std::span<const double> peaks;   // of the states, or empty: what a jump is measured against
  std::span<const double> constraintWeights;
  Ties* ties = nullptr;
};

// The same for two points whose conditions are in the same cells. `onlySwitches` leaves out those with many cells.
Slot fingerprintOfMode(std::span<const Condition> conditions, const double* values, bool onlySwitches = false);

// All that it keeps is working memory.
class Settler {
 public:
  enum class Outcome : std::uint8_t {
    Settled,
    Unsettled,  // no mode agrees with itself; the point has one in which the equations can be solved
    Failed,
  };

  Outcome settle(const Evaluator& evaluator, NetworkPoint& point, const SettleOptions& options);

  // These tell of the last call.
  [[nodiscard]] bool tookImpulse() const { return tookImpulse_; }
  [[nodiscard]] bool metContradiction() const { return !contradictoryParts_.empty(); }
  [[nodiscard]] Index modesTried() const { return modesTried_; }
  [[nodiscard]] NetworkFailure failure(const Evaluator& evaluator) const;

 private:
  enum class Verdict : std::uint8_t {
    Right,
    Wrong,       // `changes_` would mend it
    Solvable,    // likewise, and it could serve if nothing better is found
    Impossible,  // one of `changes_` may mend it
    Jumped,      // the states have moved, so all modes are open again
  };

  struct Change {
    Index condition = kNone;
    Cell cell;
  };

  // A mode that was not right, and the ways on from it.
  struct Fork {
    std::vector<double> mode;
    std::vector<Change> changes;
    Index next = 0;  // 0 for all of them at once, then each alone
  };

  struct Task {
    const Evaluator& evaluator;
    NetworkPoint& point;
    const SettleOptions& options;

    [[nodiscard]] std::span<double> mode() const;
  };

  // Which cells a search changes.
  enum class Reach : bool { WrongCells, WholeLoops };

  bool search(const Task& task, Reach reach);
  Verdict tryMode(const Task& task);
  Verdict tryWithImpulses(const Task& task);
  void restoreOrigin(const Task& task) const;
  void keepStates(const Task& task);
  bool findWrongCells(const Task& task, bool onlyBeforeLoops);
  void findSuspects(const Task& task);
  void suspectLoops(const Task& task);
  bool chooseNextMode(const Task& task);

  std::vector<double> origin_;
  std::vector<double> firstMode_;
  std::vector<double> fallback_;
  std::vector<Change> changes_;
  std::vector<Fork> forks_;  // the first `forkCount_` of them
  Index forkCount_ = 0;
  std::vector<Slot> visited_;
  Impulses impulses_;
  std::vector<Index> contradictoryParts_;
  bool tookImpulse_ = false;
  Index modesTried_ = 0;
};

}  // namespace arche
