// The two methods of integration, and the test of stiffness that chooses between them at each step.
#include "engine/run/network/stepper.h"

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

// RK4 is stable while rate times step is below this, at any angle in the left half-plane.
constexpr double kStabilityRadius = 2.6;
// The error allowed in a step, as a share of a state's peak.
constexpr double kTolerance = 1e-6;

// The five-stage, order 4 SDIRK method of Hairer and Wanner. Its last stage is its result, so that constraints hold
// there, and it has no explicit stage, which the huge rate at a freshly opened switch would ruin.
constexpr double kDiagonal = 1.0 / 4;
constexpr std::array<double, 5> kMoments{1.0 / 4, 3.0 / 4, 11.0 / 20, 1.0 / 2, 1};
constexpr std::array<std::array<double, 4>, 5> kWeights{{{},
                                                         {1.0 / 2},
                                                         {17.0 / 50, -1.0 / 25},
                                                         {371.0 / 1360, -137.0 / 2720, 15.0 / 544},
                                                         {25.0 / 24, -49.0 / 48, 125.0 / 16, -85.0 / 12}}};
// The difference from its embedded method of order 3.
constexpr std::array<double, 5> kErrorWeights{-3.0 / 16, -27.0 / 32, 25.0 / 32, 0, 1.0 / 4};

}  // namespace

Stepper::Stepper(const Program& program) : network_(&program.network), evaluator_(program) {
  const std::vector<Index>& rates = network_->rates;
  for (Index i = 0; i < rates.size() && hasRatesInRow_; ++i) {
    hasRatesInRow_ = rates[i] == rates[0] + i && rates[i] >= network_->stateCount;
  }
}

bool Stepper::isStiffAt(NetworkPoint& point) {
  const double limit = kStabilityRadius / inSeconds(network_->step);
  return evaluator_.fastestRate(point, limit) > limit;
}

bool Stepper::step(const SolverPoint& from, Time until, SolverPoint& to, const GoesOn* goesOn) {
  valuesStepped_ += network_->steppedCount;
  if (network_->stateCount == 0) {
    to = from;
    return arrive(to, until);
  }
  bool isStiff = from.isStiff;
  if (!isStiff) {
    const Verdict verdict = explicitStep(from, until, to, false);
    if (verdict == Verdict::Good) return true;
    // A large error is the first sign of instability, but it may only mean that the model's step is coarse.
    isStiff = verdict == Verdict::Unstable ||
              (!network_->whole.isLinear && explicitStep(from, until, to, true) == Verdict::Unstable);
    if (!isStiff && !network_->choosesStep) return true;
  }
  if (!implicitSteps(from, until, to, goesOn)) return false;
  to.wasStiff = to.wasStiff || isStiff;
  if (!network_->whole.isLinear) to.isStiff = isStiffAt(to);
  return true;
}

bool Stepper::arrive(SolverPoint& point, Time time) {
  point.time = time;
  evaluator_.setTime(point, 0);
  double* states = point.values.data();
  double* peaks = point.peaks.data();
  for (Index i = 0; i < network_->stateCount; ++i) {
    // Arithmetic on subnormal numbers is slow, and a decay would reach them.
    const double size = std::fabs(states[i]);
    states[i] = size < 1e-290 ? 0 : states[i];
    peaks[i] = peaks[i] < size ? size : peaks[i];
  }
  return evaluator_.complete(point);
}

double Stepper::relativeSize(const SolverPoint& point, const std::vector<double>& errors) const {
  // A state that has barely moved yet is measured against the others.
  const double floor = 1e-6 * *std::ranges::max_element(point.peaks) + 1e-9;
  double largest = 0;
  for (Index i = 0; i < network_->stateCount; ++i) {
    const double scale = std::max(point.peaks[i], std::fabs(point.values[i])) + floor;
    largest = std::max(largest, std::fabs(errors[i]) / (kTolerance * scale));
  }
  return largest;
}

Stepper::Verdict Stepper::explicitStep(const SolverPoint& from, Time until, SolverPoint& to, bool testsEachStage) {
  const Index count = network_->stateCount;
  const auto nanoseconds = static_cast<double>(until - from.time);
  const double length = nanoseconds / kSecond;
  to = from;
  sum_.resize(count);
  errors_.resize(count);
  const Index* rates = network_->rates.data();
  const double* start = from.values.data();
  double* values = to.values.data();
  double* sum = sum_.data();
  double* gathered = errors_.data();
  const double* slope = hasRatesInRow_ ? values + rates[0] : gathered;
  // A rate may be another state's own value, so all are gathered before any state moves.
  const auto gatherRates = [&] {
    if (hasRatesInRow_) return;
    for (Index i = 0; i < count; ++i) gathered[i] = values[rates[i]];
  };

  gatherRates();
  std::fill_n(sum, count, 0);
  constexpr std::array<std::pair<double, double>, 3> kStages{{{1, 0.5}, {2, 0.5}, {2, 1}}};
  for (const auto& [weight, moment] : kStages) {
    for (Index i = 0; i < count; ++i) {
      sum[i] += weight * slope[i];
      values[i] = start[i] + moment * length * slope[i];
    }
    if (network_->variesInTime) evaluator_.setTime(to, moment * nanoseconds);
    if (!evaluator_.computeRates(to) || (testsEachStage && isStiffAt(to))) return Verdict::Unstable;
    gatherRates();
  }
  for (Index i = 0; i < count; ++i) values[i] = start[i] + length / 6 * (sum[i] + slope[i]);
  // A linear network's stability was settled when its matrix last changed.
  const bool estimatesError = !testsEachStage && (!network_->whole.isLinear || network_->choosesStep);
  if (estimatesError && hasRatesInRow_) std::copy_n(slope, count, gathered);
  if (!arrive(to, until) || (testsEachStage && isStiffAt(to))) return Verdict::Unstable;
  if (!estimatesError) return Verdict::Good;

  // With the rate at the end in place of the last stage's, the same stages make a method of order 3.
  for (Index i = 0; i < count; ++i) errors_[i] = length / 6 * (gathered[i] - values[rates[i]]);
  return relativeSize(to, errors_) <= 1 ? Verdict::Good : Verdict::Doubtful;
}

// As many steps as the error allows, so that a diode's turning off is followed closely.
bool Stepper::implicitSteps(const SolverPoint& from, Time until, SolverPoint& to, const GoesOn* goesOn) {
  constexpr int kMostTries = 20'000;
  const auto whole = static_cast<double>(until - from.time);
  const double shortest = whole * 1e-9;
  to = from;
  double offset = 0;
  double length = whole;
  constexpr std::int64_t kEffortBetweenQuestions = 1'000'000;
  std::int64_t nextQuestion = effort() + kEffortBetweenQuestions;
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (goesOn != nullptr && effort() >= nextQuestion) {
      if (!(*goesOn)()) throw StepAbandoned{};
      nextQuestion = effort() + kEffortBetweenQuestions;
    }
    const bool isLast = offset + length >= whole;
    if (isLast) length = whole - offset;
    saved_ = to.values;
    const double error = implicitStep(to, offset, length);
    const bool isAccepted = error <= 1 || (length <= shortest && std::isfinite(error));
    if (isAccepted && isLast) return arrive(to, until);
    if (!isAccepted && length <= shortest) break;
    if (isAccepted) {
      offset += length;
      for (Index i = 0; i < network_->stateCount; ++i) to.peaks[i] = std::max(to.peaks[i], std::fabs(to.values[i]));
    } else {
      to.values = saved_;
    }
    length = std::max(shortest, length * std::clamp(0.8 / std::sqrt(std::sqrt(error)), 0.1, 5.0));
  }
  evaluator_.giveUp();
  return false;
}

double Stepper::implicitStep(SolverPoint& point, double offset, double nanoseconds) {
  const EquationSystem& whole = network_->whole;
  const Index count = network_->stateCount;
  const double length = nanoseconds / kSecond;
  double* values = point.values.data();
  sum_.resize(count);
  errors_.assign(whole.rowCount(), 0);
  for (std::size_t stage = 0; stage < kImplicitStages; ++stage) {
    // Slopes are kept multiplied by the step's length.
    for (Index i = 0; i < count; ++i) {
      sum_[i] = saved_[i];
      for (std::size_t earlier = 0; earlier < stage; ++earlier)
        sum_[i] += kWeights[stage][earlier] * slopes_[earlier][i];
    }
    evaluator_.setTime(point, offset + kMoments[stage] * nanoseconds);
    const ImplicitStage equations{sum_, kDiagonal * length, whole.isLinear && stage > 0};
    if (!evaluator_.solveStage(values, equations)) return HUGE_VAL;
    slopes_[stage].resize(count);
    for (Index i = 0; i < count; ++i) {
      slopes_[stage][i] = (values[i] - sum_[i]) / kDiagonal;
      errors_[i] += kErrorWeights[stage] * slopes_[stage][i];
    }
  }
  // Through the stage's matrix, the estimate leaves out what has died away within the step.
  filtered_.resize(whole.columnCount);
  evaluator_.factors().solve(errors_, filtered_);
  const bool isFinite = std::all_of(values, values + count, [](double value) { return std::isfinite(value); });
  return isFinite ? relativeSize(point, filtered_) : HUGE_VAL;
}

}  // namespace arche
