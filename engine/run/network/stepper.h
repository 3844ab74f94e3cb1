// One step of a network: classical RK4, or an L-stable implicit method where RK4 would be unstable.
// A step is a pure function of where it starts and when it ends, which is why reading a run cannot change it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "engine/vm/network/evaluator.h"

namespace arche {

struct SolverPoint : NetworkPoint {
  std::vector<double> peaks;  // each state's largest magnitude so far: the scale of its errors
  bool isStiff = false;       // RK4 is unstable here
  bool wasStiff = false;      // it was somewhere on the way here
};

// Asked now and then during work that may be long. False stops it.
using GoesOn = std::function<bool()>;
// Thrown when it has said no. Nothing has changed but the step's own result.
struct StepAbandoned {};

class Stepper {
 public:
  explicit Stepper(const Program& program);

  // False when the network has no solution on the way; `evaluator().failure()` says why.
  bool step(const SolverPoint& from, Time until, SolverPoint& to, const GoesOn* goesOn = nullptr);
  bool isStiffAt(NetworkPoint& point);
  Evaluator& evaluator() { return evaluator_; }
  // About how many values it has worked out so far. One step may take thousands of times as many as another.
  std::int64_t effort() { return valuesStepped_ + evaluator_.factors().effort(); }

 private:
  enum class Verdict : std::uint8_t { Good, Doubtful, Unstable };

  Verdict explicitStep(const SolverPoint& from, Time until, SolverPoint& to, bool testsEachStage);
  bool implicitSteps(const SolverPoint& from, Time until, SolverPoint& to, const GoesOn* goesOn);
  // Gives the error as a multiple of what is allowed; infinite when Newton's method fails.
  double implicitStep(SolverPoint& point, double offset, double nanoseconds);
  bool arrive(SolverPoint& point, Time time);
  [[nodiscard]] double relativeSize(const SolverPoint& point, const std::vector<double>& errors) const;

  static constexpr std::size_t kImplicitStages = 5;

  const Network* network_;
  Evaluator evaluator_;
  std::int64_t valuesStepped_ = 0;
  bool hasRatesInRow_ = true;  // and apart from the states
  std::array<std::vector<double>, kImplicitStages> slopes_;
  std::vector<double> sum_;
  std::vector<double> errors_;
  std::vector<double> filtered_;
  std::vector<double> saved_;
};

}  // namespace arche
