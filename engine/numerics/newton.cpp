// A damped Newton's method, with the safeguards that circuits need: exponents rise gently, a flat first guess is
// nudged, and residuals that are lost in rounding count as solved.
#include "engine/numerics/newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/maths.h"

namespace arche {
namespace {

constexpr int kMostIterations = 120;
// From high on an exponential, each iteration comes down by only one power of e.
constexpr int kMostIterationsOfDescent = 800;
constexpr double kTolerance = 1e-10;
// A value below this counts as 0 when a step is compared with it.
constexpr double kTinyValue = 1e-4;

}  // namespace

bool Newton::evaluate(const Problem& problem) {
  const auto& [system, values, options] = problem;
  const auto& [base, seconds] = options.step;
  system.computeResiduals(values);
  bool isFinite = true;
  for (Index i = 0; i < system.residuals.size(); ++i) {
    const double value = values[system.residuals[i]];
    residuals_[i] = i < base.size() ? values[i] - base[i] - seconds * value : value;
    isFinite = isFinite && std::isfinite(residuals_[i]);
  }
  return isFinite;
}

Pivoting Newton::updateMatrix(const Problem& problem) {
  const auto& [system, values, options] = problem;
  const auto& [base, seconds] = options.step;
  system.gatherJacobian(values, entries_);
  if (base.empty()) return {options.weights, options.weights.empty()};
  const Pivoting pivoting = system.weighColumns(entries_, sizeOf(base), seconds, weights_);
  for (Index row = 0; row < base.size(); ++row) {
    for (Index i = system.pattern.rowStarts[row]; i < system.pattern.rowStarts[row + 1]; ++i)
      entries_[i] = (system.pattern.columns[i] == row ? 1 : 0) - seconds * entries_[i];
  }
  return pivoting;
}

bool Newton::factor(const SparseEquations& system, double* values, const NewtonOptions& options) {
  const Pivoting pivoting = updateMatrix({system, values, options});
  return lu_.factor(system.pattern, entries_, pivoting);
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
  const SparseEquations& system = problem.system;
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
  for (Index row = 0; row < problem.system.residuals.size(); ++row) {
    if (!(std::fabs(residuals_[row]) <= 2e-15 * problem.system.sizeOfRow(problem.values, entries_, row))) return false;
  }
  return true;
}

// `step` is the factors' last solution.
Solution Newton::finish(const Problem& problem, const std::vector<double>& step) {
  const auto& [system, values, options] = problem;
  for (Index i = 0; i < system.unknowns.size(); ++i) values[system.unknowns[i]] -= step[i];
  if (!lu_.hasDependentRows()) return Solution::Single;
  // A residual also carries the rounding of the terms that the step has taken away.
  evaluate(problem);
  lu_.solve(residuals_, nextStep_);
  return system.areConsistent(values, entries_, lu_) ? Solution::Several : Solution::Contradiction;
}

Solution Newton::solveLinear(const Problem& problem) {
  const auto& [system, values, options] = problem;
  if (!evaluate(problem) || !factor(system, values, options)) return Solution::NotFound;
  // From 0, one step is exact, however far away the last solution was.
  bool hasMoved = false;
  for (Index i = sizeOf(options.step.base); i < system.unknowns.size() && options.weights.empty(); ++i) {
    if (lu_.isPivot(i)) hasMoved = std::exchange(values[system.unknowns[i]], 0) != 0 || hasMoved;
  }
  if (hasMoved) evaluate(problem);
  lu_.solve(residuals_, step_);
  return finish(problem, step_);
}

Solution Newton::iterate(const Problem& problem) {
  if (!evaluate(problem)) return Solution::NotFound;
  const SparsePattern& pattern = problem.system.pattern;
  double tolerance = kTolerance;
  const auto isDescending = [this] { return std::ranges::any_of(exponents_, [](double x) { return x > 30; }); };
  for (int iteration = 1, descents = 0; iteration <= kMostIterations; ++iteration) {
    // The first pivots are chosen anew, so that no earlier solution bears on this one.
    const Pivoting pivoting = updateMatrix(problem);
    const bool keepsPivots = iteration > 1 && problem.options.weights.empty();
    if (!(keepsPivots ? lu_.refactor(pattern, entries_, pivoting) : lu_.factor(pattern, entries_, pivoting))) break;
    // Take the step, and stop as soon as it, or the one that would follow it, is too small to matter.
    lu_.solve(residuals_, step_);
    if (isSmall(problem, step_, tolerance)) return finish(problem, step_);
    if (isLostInRounding(problem)) return lu_.hasDependentRows() ? Solution::Several : Solution::Single;
    if (!takeDampedStep(problem)) break;
    if (!lu_.hasDependentRows() && isSmall(problem, nextStep_, tolerance)) return finish(problem, nextStep_);
    if (isDescending() && ++descents < kMostIterationsOfDescent) {
      --iteration;
      continue;
    }
    // A badly conditioned system may stall a little short of both tests.
    if (iteration % 8 == 0 && iteration <= 48) tolerance *= 10;
  }
  return Solution::NotFound;
}

Solution Newton::solve(const SparseEquations& system, double* values, const NewtonOptions& options) {
  const Problem problem{system, values, options};
  residuals_.resize(system.pattern.rowCount());
  for (Index row = sizeOf(system.residuals); row < residuals_.size(); ++row) residuals_[row] = 0;
  step_.resize(system.pattern.columnCount);
  nextStep_.resize(system.pattern.columnCount);
  if (system.isLinear) return solveLinear(problem);

  origin_.resize(system.unknowns.size());
  exponents_.resize(system.exponents.size());
  guess_.resize(system.unknowns.size());
  for (Index i = 0; i < guess_.size(); ++i) guess_[i] = values[system.unknowns[i]];
  const Solution first = iterate(problem);
  if (first <= Solution::Several || !options.triesOtherGuesses) return first;

  // A guess of 0 is often just where a curve is flat, or has no value. Where a branch of solutions has ended, the next
  // often lies on the other side.
  struct OtherGuess {
    double factor;
    double offset;
  };
  const auto startFrom = [&](const OtherGuess& other) {
    for (Index i = 0; i < guess_.size(); ++i) {
      values[system.unknowns[i]] =
          i < options.step.base.size() ? guess_[i] : other.factor * guess_[i] + other.offset / (1 + i % 7);
    }
    return iterate(problem);
  };
  for (const OtherGuess& other : {OtherGuess{1, 0.1}, {1, 0.6}, {-2, -0.1}, {3, 10}}) {
    if (const Solution found = startFrom(other); found <= Solution::Several) return found;
  }
  // The caller may want the factors of the contradiction.
  return first == Solution::Contradiction ? startFrom({1, 0}) : first;
}

}  // namespace arche
