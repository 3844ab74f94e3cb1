// A damped Newton's method, with the safeguards that circuits need: exponents rise gently, a flat first guess is
// nudged, and residuals that are lost in rounding count as solved.
#include "engine/numerics/newton.h"

#include <algorithm>
#include <cmath>

#include "engine/base/maths.h"

namespace arche {
namespace {

constexpr int kMostIterations = 120;
constexpr double kTolerance = 1e-10;
// A value below this counts as 0 when a step is compared with it.
constexpr double kTinyValue = 1e-4;

}  // namespace

bool Newton::evaluate(const Problem& problem) {
  const auto& [system, values, stage] = problem;
  system.computeResiduals(values);
  bool isFinite = true;
  for (Index i = 0; i < system.residuals.size(); ++i) {
    const double value = values[system.residuals[i]];
    residuals_[i] = i < stage.base.size() ? values[i] - stage.base[i] - stage.length * value : value;
    isFinite = isFinite && std::isfinite(residuals_[i]);
  }
  return isFinite;
}

bool Newton::factor(const NewtonSystem& system, double* values, const ImplicitStage& stage,
                    std::span<const double> weights) {
  system.computeJacobian(values);
  entries_.resize(system.entries.size());
  for (Index row = 0; row < system.pattern.rowCount(); ++row) {
    for (Index i = system.pattern.rowStarts[row]; i < system.pattern.rowStarts[row + 1]; ++i) {
      // The slope of a square root at 0 is no use as a guide.
      const double slope = std::isfinite(values[system.entries[i]]) ? values[system.entries[i]] : 0;
      entries_[i] = row < stage.base.size() ? (system.pattern.columns[i] == row ? 1 : 0) - stage.length * slope : slope;
    }
  }
  return lu_.factor(system.pattern, entries_, weights);
}

void Newton::move(const Problem& problem, double fraction) {
  for (Index i = 0; i < origin_.size(); ++i)
    problem.values[problem.system.unknowns[i]] = origin_[i] - fraction * step_[i];
}

// The tangent of an exponential overshoots wildly from below. As circuit simulators do at a junction, the exponent
// rises only by the logarithm of what the tangent asks.
double Newton::gentleFraction(const Problem& problem) const {
  double fraction = 1;
  for (Index i = 0; i < exponents_.size(); ++i) {
    const double before = exponents_[i];
    const double after = problem.values[problem.system.exponents[i]];
    const double foot = std::max(before, 0.0);
    if (after > foot + 2 && std::isfinite(after)) {
      fraction = std::min(fraction, (foot + maths::log(1 + after - foot) - before) / (after - before));
    }
  }
  return fraction;
}

double Newton::sizeOfStep(const std::vector<double>& step) const {
  double sum = 0;
  for (Index i = 0; i < origin_.size(); ++i) {
    const double relative = step[i] / (std::fabs(origin_[i]) + std::fabs(step_[i]) + kTinyValue);
    sum += relative * relative;
  }
  return sum;
}

// Shortens the step until the one that would follow it, by the same matrix, is smaller. That test, unlike one on the
// residuals, does not depend on the units of the equations.
bool Newton::takeDampedStep(const Problem& problem) {
  const NewtonSystem& system = problem.system;
  for (Index i = 0; i < origin_.size(); ++i) origin_[i] = problem.values[system.unknowns[i]];
  for (Index i = 0; i < exponents_.size(); ++i) exponents_[i] = problem.values[system.exponents[i]];
  move(problem, 1);
  bool isFinite = evaluate(problem);
  double fraction = gentleFraction(problem);
  const bool isLimited = fraction < 1;
  if (isLimited) {
    move(problem, fraction);
    isFinite = evaluate(problem);
  }
  constexpr int kHalvingsToImprove = 8;
  constexpr int kHalvingsToBeFinite = 60;
  for (int halvings = 0; halvings < kHalvingsToBeFinite; ++halvings) {
    if (isFinite) {
      lu_.solve(residuals_, nextStep_);
      const bool improves = sizeOfStep(nextStep_) <= (1 - fraction / 2) * sizeOfStep(step_);
      if (improves || isLimited || halvings >= kHalvingsToImprove) return true;
    }
    fraction /= 2;
    move(problem, fraction);
    isFinite = evaluate(problem);
  }
  return false;
}

bool Newton::isSmall(const Problem& problem, const std::vector<double>& step, double tolerance) const {
  for (Index i = 0; i < origin_.size(); ++i) {
    const double value = problem.values[problem.system.unknowns[i]];
    if (!(std::fabs(step[i]) <= tolerance * (std::fabs(value) + kTinyValue))) return false;
  }
  return true;
}

// A floating node between blocking diodes makes a rounding error in a current into a large step of its voltage, so
// the steps never get small. The residuals are then as small as the terms that they are made of allow.
bool Newton::isLostInRounding(const Problem& problem) const {
  const NewtonSystem& system = problem.system;
  for (Index row = 0; row < system.residuals.size(); ++row) {
    double magnitude = 0;
    for (Index i = system.pattern.rowStarts[row]; i < system.pattern.rowStarts[row + 1]; ++i) {
      const Index column = system.pattern.columns[i];
      if (column < system.unknowns.size())
        magnitude += std::fabs(entries_[i] * problem.values[system.unknowns[column]]);
    }
    if (!(std::fabs(residuals_[row]) <= 2e-15 * magnitude)) return false;
  }
  return true;
}

bool Newton::solve(const NewtonSystem& system, double* values, const ImplicitStage& stage,
                   std::span<const double> weights) {
  const Problem problem{system, values, stage};
  residuals_.assign(system.pattern.rowCount(), 0);
  step_.resize(system.pattern.columnCount);
  nextStep_.resize(system.pattern.columnCount);
  origin_.resize(system.unknowns.size());
  exponents_.resize(system.exponents.size());
  const auto finishWith = [&](const std::vector<double>& step) {
    for (Index i = 0; i < system.unknowns.size(); ++i) values[system.unknowns[i]] -= step[i];
    return true;
  };
  // A guess of 0 is often just where a curve is flat, or has no value.
  int nudges = 0;
  const auto nudge = [&] {
    for (Index i = 0; i < system.unknowns.size(); ++i) values[system.unknowns[i]] += 0.1 * (1 + nudges) / (1 + i % 7);
    return ++nudges <= 3 && !system.isLinear && stage.base.empty() && weights.empty();
  };

  bool isFinite = evaluate(problem);
  double tolerance = kTolerance;
  for (int iteration = 1; iteration <= kMostIterations; ++iteration) {
    // With no usable matrix there is no step to take: either this is the answer already, or another guess is needed.
    if (!isFinite || !(stage.sameMatrix || factor(system, values, stage, weights))) {
      if (isFinite && !system.isLinear && stage.base.empty() &&
          std::ranges::all_of(residuals_, [](double residual) { return residual == 0; }))
        return true;
      if (!nudge()) return false;
      isFinite = evaluate(problem);
      continue;
    }

    // Take the step, and stop as soon as it, or the one that would follow it, is too small to matter.
    lu_.solve(residuals_, step_);
    if (system.isLinear || isSmall(problem, step_, tolerance)) return finishWith(step_);
    if (isLostInRounding(problem)) return true;
    if (!takeDampedStep(problem)) return false;
    if (isSmall(problem, nextStep_, tolerance)) return finishWith(nextStep_);
    // A badly conditioned system may stall a little short of both tests.
    if (iteration % 8 == 0 && iteration <= 48) tolerance *= 10;
  }
  return false;
}

}  // namespace arche
