// Makes an island's next step: it chooses the method and the length, and keeps the interpolant.
#pragma once

#include <array>
#include <vector>

#include "engine/numerics/dormand_prince.h"
#include "engine/numerics/radau.h"
#include "engine/numerics/runge_kutta.h"
#include "engine/numerics/step_control.h"
#include "engine/run/network/derived_errors.h"
#include "engine/vm/network/stiffness.h"

namespace arche {

struct StepCounts {
  std::int64_t explicitSteps = 0;
  std::int64_t implicitSteps = 0;
  std::int64_t rejections = 0;
};

class Stepper {
 public:
  enum class Result : std::uint8_t {
    Made,
    Forced,  // no method could go on, so time has been moved a little; the conditions must be settled anew
    Failed,
  };

  Stepper(const Evaluator& evaluator, const NetworkPoint& start);

  // Goes no further than `furthest`. The conditions stay as they are held.
  Result step(const Evaluator& evaluator, NetworkPoint& from, const FineTime& furthest, NetworkPoint& to);
  // A point within that step, without its outputs. False when the equations have no solution there.
  bool interpolate(const Evaluator& evaluator, const NetworkPoint& from, const FineTime& time, NetworkPoint& point);
  // The step counts up to `end`.
  void finish(const NetworkPoint& from, const NetworkPoint& end);
  // The equations or the states have changed at `point`.
  void restart(const Evaluator& evaluator, NetworkPoint& point);

  [[nodiscard]] bool isImplicit() const { return method_ == Method::Radau; }
  [[nodiscard]] bool isRungeKutta() const { return method_ == Method::RungeKutta; }
  // With a written step: RK4 has had to give way.
  [[nodiscard]] bool wasStiff() const { return wasStiff_; }
  [[nodiscard]] const ErrorScale& scale() const { return scale_; }
  RungeKutta& rungeKutta() { return rungeKutta_; }

  [[nodiscard]] const StepCounts& counts() const { return counts_; }
  [[nodiscard]] std::int64_t factorings() const { return radau_.factorings(); }
  // For each unknown, how many steps its error has set the length of.
  [[nodiscard]] std::span<const std::int64_t> stepsLimited() const { return stepsLimited_; }
  // About how many values it has worked out so far.
  [[nodiscard]] std::int64_t effort() const { return valuesStepped_ + radau_.effort(); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  enum class Method : std::uint8_t { None, RungeKutta, DormandPrince, Radau };

  // How the last step after a switch to one mode went. A converter goes round the same few modes.
  struct FirstStep {
    Slot mode = 0;
    double nanoseconds = 0;
    bool isStiff = false;
  };

  struct Leg {
    const Evaluator& evaluator;
    const IslandDynamics& dynamics;
    const NetworkPoint& from;
    NetworkPoint& to;
  };

  // written_step.cpp
  Result stepOnGrid(const Evaluator& evaluator, NetworkPoint& from, const FineTime& furthest, NetworkPoint& to);
  bool tryRungeKutta(const Leg& leg, const Dynamics& dynamics);
  bool isStiffAt(const Evaluator& evaluator, double* values);

  // stepper.cpp
  Result controlledStep(const Leg& leg, const FineTime& furthest);
  [[nodiscard]] double longestStep(const NetworkPoint& from) const;
  void aim(const Leg& leg, const FineTime& furthest);
  void flushTinyStates(double* values) const;
  StepError attempt(const Leg& leg);
  void proposeNext(const StepError& error, bool wasRejected);
  void chooseMethod(const Leg& leg, bool isAccepted);
  Result force(const Leg& leg, const FineTime& furthest);
  [[nodiscard]] bool needsImplicit(const NetworkPoint& point) const;

  const Network* network_;
  const Island* island_;
  ErrorScale scale_;
  Method method_ = Method::None;
  RungeKutta rungeKutta_;
  DormandPrince dormandPrince_;
  Radau radau_;
  StepControl control_;
  Stiffness stiffness_;
  DerivedErrors derived_;

  // In nanoseconds.
  double length_ = 0;
  double proposal_ = 1000;
  double turnLimit_ = HUGE_VAL;

  bool isStiff_ = false;
  bool isStepStiff_ = false;  // with a written step: that is why the planned one is implicit
  bool wasStiff_ = false;
  Time implicitUntil_ = 0;  // with a written step: where RK4 may be tried again
  Index stiffSteps_ = 0;    // in a row
  Index stepsToNextTest_ = 0;
  Index forcedSteps_ = 0;  // in a row
  Slot mode_ = 0;
  bool isFirstStep_ = true;
  std::vector<FirstStep> firstSteps_;

  StepCounts counts_;
  std::vector<std::int64_t> stepsLimited_;
  std::int64_t valuesStepped_ = 0;
};

}  // namespace arche
