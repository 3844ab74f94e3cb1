// Steps on the grid that a model asks for: classical RK4, or the implicit method where RK4 would be unstable.
#include <algorithm>

#include "engine/run/network/stepper.h"

namespace arche {
namespace {

// Refuses to go on from any stage that fails a test.
template <typename Test>
class TestedDynamics final : public Dynamics {
 public:
  TestedDynamics(const Dynamics& inner, Test test)
      : Dynamics(inner.whole, inner.stateCount), inner_(inner), test_(test) {}

  void setTime(double* values, double nanoseconds) const override { inner_.setTime(values, nanoseconds); }
  bool computeRates(double* values) const override { return inner_.computeRates(values) && test_(values); }

 private:
  const Dynamics& inner_;
  Test test_;
};

}  // namespace

bool Stepper::isStiffAt(const Evaluator& evaluator, double* values) {
  const double limit = RungeKutta::kStabilityRadius / inSeconds(network_->step);
  return stiffness_.fastestRate(evaluator, values, limit) > limit;
}

bool Stepper::tryRungeKutta(const Leg& leg, const Dynamics& dynamics) {
  const auto& [evaluator, unused, from, to] = leg;
  valuesStepped_ += island_->steppedCount;
  double* end = to.values.data();
  if (rungeKutta_.attempt(dynamics, from.values.data(), end, length_, scale_).ratio > 0) return false;
  flushTinyStates(end);
  evaluator.setTime(to);
  return evaluator.complete(end) == Solution::Single;
}

Stepper::Result Stepper::stepOnGrid(const Evaluator& evaluator, NetworkPoint& from, const FineTime& furthest,
                                    NetworkPoint& to) {
  const Time step = network_->step;
  const FineTime gridPoint{later(from.time.whole - from.time.whole % step, step)};
  const FineTime end = std::min(furthest, gridPoint);
  const IslandDynamics dynamics(evaluator, from);
  const Leg leg{evaluator, dynamics, from, to};

  isStepStiff_ = isStiff_ && !from.isSingular;
  if (!needsImplicit(from)) {
    // RK4 wants the loops solved more closely than the implicit method leaves them.
    if (isImplicit()) evaluator.complete(from.values.data());
    method_ = Method::RungeKutta;
    length_ = from.time.nanosecondsTo(end);
    to = from;
    to.time = end;
    bool isStable = tryRungeKutta(leg, dynamics);
    // Past a crossing the equations may have no value, which is no sign of stiffness.
    const bool mayHaveCrossed = !isStable && !island_->conditions.empty();
    // A large error is the first sign of instability, but it may only mean that the model's step is coarse. A linear
    // network's stability was settled when its matrix last changed.
    if (isStable && !island_->whole.isLinear && rungeKutta_.isDoubtful(to.values.data(), length_, scale_.peaks())) {
      const auto isCalm = [&](double* values) { return !isStiffAt(evaluator, values); };
      to.values = from.values;
      isStable = tryRungeKutta(leg, TestedDynamics(dynamics, isCalm)) && isCalm(to.values.data());
    }
    if (isStable) {
      ++counts_.explicitSteps;
      return Result::Made;
    }
    isStepStiff_ = !mayHaveCrossed && island_->stateCount > 0;
    implicitUntil_ = gridPoint.whole;
    radau_.restart();
    // Just after a switch, the proposal is what served the last time.
    proposal_ = isFirstStep_ ? std::min(proposal_, length_) : length_;
  }

  const Result result = controlledStep(leg, end);
  if (result == Result::Made && to.time == gridPoint && !island_->whole.isLinear && !from.isSingular)
    isStiff_ = isStiffAt(evaluator, to.values.data());
  return result;
}

}  // namespace arche
