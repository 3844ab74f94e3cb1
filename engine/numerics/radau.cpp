// As in Hairer and Wanner's "Solving Ordinary Differential Equations II", section IV.8, the three stages are turned
// into one real and one complex system, each of the size of the network, and solved with one Jacobian.
#include "engine/numerics/radau.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/random.h"

namespace arche {
namespace {

constexpr std::array<double, 3> kStageTimes{0.15505102572168219018, 0.64494897427831780982, 1};
// The eigenvalues of the inverse of the method's matrix, its eigenvectors, and their inverse.
constexpr double kRealRate = 3.6378342527444957322;
constexpr Complex kComplexRate{2.6810828736277521339, 3.0504301992474105694};
using Matrix3 = std::array<std::array<double, 3>, 3>;
constexpr Matrix3 kToStages{{{0.091232394870892942792, -0.14125529502095420843, -0.030029194105147424492},
                             {0.24171793270710701896, 0.20412935229379993199, 0.38294211275726193779},
                             {0.96604818261509293619, 1, 0}}};
constexpr Matrix3 kFromStages{{{4.3255798900631553510, 0.33919925181580986954, 0.54177053993587487119},
                               {-4.1787185915519047273, -0.32768282076106238708, 0.47662355450055045196},
                               {-0.50287263494578687595, 2.5719269498556054292, -0.59603920482822492497}}};

// Unknowns that are no states follow from those, so their errors do not add up.
constexpr double kLeewayOfOthers = 50;

std::array<double, 3> times(const Matrix3& matrix, const std::array<double, 3>& vector) {
  const auto row = [&](Index i) {
    return matrix[i][0] * vector[0] + matrix[i][1] * vector[1] + matrix[i][2] * vector[2];
  };
  return {row(0), row(1), row(2)};
}

RealAndComplex ratesOfStep(double nanoseconds) {
  const double inverseLength = 1 / (nanoseconds * kSecondsPerNanosecond);
  return {kRealRate * inverseLength, {kComplexRate.real * inverseLength, kComplexRate.imaginary * inverseLength}};
}

double cubicAt(const std::array<double, 3>& cubic, double share) {
  return share * (cubic[0] + share * (cubic[1] + share * cubic[2]));
}

}  // namespace

void Radau::goOn() {
  lastCubics_.swap(cubics_);
  lastNanoseconds_ = nanoseconds_;
}

void Radau::restart() {
  lastNanoseconds_ = 0;
  isJacobianStale_ = true;
  slowness_ = 1;
}

void Radau::prepareFor(const Dynamics& dynamics) {
  const SparsePattern& pattern = dynamics.whole.pattern;
  factors_ = {};
  matrixNanoseconds_ = 0;
  entries_.resize(pattern.columns.size());
  side_.assign(pattern.rowCount(), {});
  solution_.resize(pattern.rowCount());
  realSide_.assign(pattern.rowCount(), 0);
  realSolution_.resize(pattern.rowCount());
  residuals_.resize(dynamics.whole.unknowns.size());
  inverseAllowed_.resize(dynamics.whole.unknowns.size());
  diagonal_.clear();
  for (Index row = 0; row < dynamics.stateCount; ++row) {
    for (Index i = pattern.rowStarts[row]; i < pattern.rowStarts[row + 1]; ++i) {
      if (pattern.columns[i] == row) diagonal_.push_back(i);
    }
  }
}

void Radau::predict(const Dynamics& dynamics) {
  stages_.assign(dynamics.whole.unknowns.size(), {});
  if (dynamics.whole.isLinear || nanoseconds_ > 10 * lastNanoseconds_) return;
  const double stretch = nanoseconds_ / lastNanoseconds_;
  for (Index i = 0; i < stages_.size(); ++i) {
    // The same cubic, about the end of its step.
    const auto [first, second, third] = lastCubics_[i];
    const Triple onwards{first + 2 * second + 3 * third, second + 3 * third, third};
    for (Index stage = 0; stage < 3; ++stage) stages_[i][stage] = cubicAt(onwards, kStageTimes[stage] * stretch);
  }
}

bool Radau::updateMatrix(const Attempt& attempt) {
  const SparseEquations& whole = attempt.dynamics.whole;
  if (isJacobianStale_ || !whole.isLinear) {
    whole.gatherJacobian(attempt.values, newJacobian_);
    isJacobianStale_ = false;
    if (nanoseconds_ == matrixNanoseconds_ && newJacobian_ == jacobian_) return true;
    jacobian_.swap(newJacobian_);
  }

  // A state's row is that of `rate * state - its rate`, and any other that of minus its residual.
  const RealAndComplex rate = ratesOfStep(nanoseconds_);
  for (Index i = 0; i < entries_.size(); ++i) entries_[i] = {-jacobian_[i], {-jacobian_[i], 0}};
  for (const Index i : diagonal_) entries_[i] = entries_[i] + rate;
  const Pivoting pivoting = whole.weighColumns(jacobian_, attempt.dynamics.stateCount,
                                               nanoseconds_ * kSecondsPerNanosecond / kRealRate, weights_);
  ++factorings_;
  const bool isFinite = factors_.refactor(whole.pattern, entries_, pivoting);
  matrixNanoseconds_ = isFinite ? nanoseconds_ : 0;
  return isFinite;
}

bool Radau::evaluateStages(const Attempt& attempt, bool updatesMatrix) {
  const SparseEquations& whole = attempt.dynamics.whole;
  const Index count = sizeOf(stages_);
  const Index* const unknowns = whole.unknowns.data();
  const Index* const residuals = whole.residuals.data();
  double* const values = attempt.values;
  double sum = 0;
  // The middle stage comes last, as its Jacobian serves the whole step best.
  for (const Index stage : {0U, 2U, 1U}) {
    for (Index i = 0; i < count; ++i) values[unknowns[i]] = attempt.start[unknowns[i]] + stages_[i][stage];
    attempt.dynamics.setTime(values, kStageTimes[stage] * nanoseconds_);
    whole.computeResiduals(values);
    for (Index i = 0; i < count; ++i) sum += residuals_[i][stage] = values[residuals[i]];
  }
  return std::isfinite(sum) && (!updatesMatrix || updateMatrix(attempt));
}

// One iteration. Gives the size of its correction, as a multiple of the error that is allowed.
double Radau::correct(const Attempt& attempt) {
  const Index count = sizeOf(stages_);
  const RealAndComplex rate = ratesOfStep(nanoseconds_);
  // A linear network takes one iteration, from the start of the step.
  const Index movedStates = attempt.dynamics.whole.isLinear ? 0 : attempt.dynamics.stateCount;
  for (Index i = 0; i < count; ++i) {
    const Triple side = times(kFromStages, residuals_[i]);
    side_[i] = {side[0], {side[1], side[2]}};
    if (i >= movedStates) continue;
    const Triple moved = times(kFromStages, stages_[i]);
    side_[i] = side_[i] - rate * RealAndComplex{moved[0], {moved[1], moved[2]}};
  }
  factors_.solveBoth(side_, solution_);

  double largest = 0;
  for (Index i = 0; i < count; ++i) {
    const auto [real, complex] = solution_[i];
    const Triple change = times(kToStages, {real, complex.real, complex.imaginary});
    for (Index stage = 0; stage < 3; ++stage) stages_[i][stage] += change[stage];
    const double value = attempt.start[attempt.dynamics.whole.unknowns[i]] + stages_[i][2];
    const double leeway = i < attempt.dynamics.stateCount ? 1 : kLeewayOfOthers;
    inverseAllowed_[i] = 1 / (leeway * attempt.scale.allowed(i, value));
    // The residuals have served, and `isLostInRounding` may want the change.
    residuals_[i][0] = std::max({std::fabs(change[0]), std::fabs(change[1]), std::fabs(change[2])});
    largest = std::max(largest, residuals_[i][0] * inverseAllowed_[i]);
  }
  return largest;
}

void Radau::measureRounding(const Attempt& attempt) {
  if (!noise_.empty()) return;
  const SparseEquations& whole = attempt.dynamics.whole;
  noise_.resize(stages_.size());
  std::vector<double> solution(whole.pattern.columnCount);
  Slot stream = 1;
  for (Index draw = 0; draw < 2; ++draw) {
    // The start is the one point that is sure to be sound.
    for (const Index unknown : whole.unknowns) attempt.values[unknown] = attempt.start[unknown];
    attempt.dynamics.sampleRounding(attempt.values, 0, draw, realSide_);
    // A sample may miss the rounding of large terms by luck, and that can be all that matters beside a floating node.
    for (Index row = 0; row < noise_.size(); ++row) {
      const double size = whole.sizeOfRow(attempt.start, jacobian_, row);
      realSide_[row] += std::numeric_limits<double>::epsilon() * size * (random::uniform(stream) - 0.5);
    }
    factors_.solve(realSide_, solution);
    for (Index i = 0; i < noise_.size(); ++i) noise_[i] = std::max(noise_[i], 32 * std::fabs(solution[i]));
  }
}

bool Radau::isLostInRounding(const Attempt& attempt) {
  measureRounding(attempt);
  for (Index i = 0; i < stages_.size(); ++i) {
    if (!((residuals_[i][0] - noise_[i]) * inverseAllowed_[i] <= 0.03)) return false;
  }
  return true;
}

bool Radau::converge(const Attempt& attempt) {
  constexpr int kMostCorrections = 8;
  constexpr double kCloseEnough = 0.02;
  // With the last step's factors, the iterations must have been quick and the step must be the same.
  const bool updatesMatrix = isJacobianStale_ || nanoseconds_ != matrixNanoseconds_;
  slowness_ = std::min(1.0, 3 * slowness_ + 1e-5);
  double lastSize = 0;
  for (int iteration = 0; iteration < kMostCorrections; ++iteration) {
    if (!evaluateStages(attempt, updatesMatrix && iteration == 0)) return false;
    const double size = correct(attempt);
    if (attempt.dynamics.whole.isLinear) return true;
    if (iteration > 0) {
      const double rate = size / lastSize;
      isJacobianStale_ = isJacobianStale_ || !(rate < 0.01);
      if (!(rate < 0.6)) return size <= kCloseEnough / 10 || isLostInRounding(attempt);
      slowness_ = rate / (1 - rate);
    }
    // What is left in an unknown that is no state is there at the start of the next step, and no shorter one cures it.
    const bool hasOthers = stages_.size() > attempt.dynamics.stateCount;
    if (std::max(slowness_, hasOthers ? 0.1 : 0) * size <= kCloseEnough) return true;
    lastSize = size;
  }
  return false;
}

void Radau::fitCubics() {
  constexpr double kFirst = kStageTimes[0];
  constexpr double kSecondTime = kStageTimes[1];
  cubics_.resize(stages_.size());
  for (Index i = 0; i < stages_.size(); ++i) {
    // Newton's divided differences.
    const auto [first, second, third] = stages_[i];
    const double early = first * (1 / kFirst);
    const double middle = (second - first) * (1 / (kSecondTime - kFirst));
    const double late = (third - second) * (1 / (1 - kSecondTime));
    const double bend = (middle - early) * (1 / kSecondTime);
    const double twist = (late - middle) * (1 / (1 - kFirst)) - bend;
    cubics_[i] = {early - kFirst * bend + kFirst * kSecondTime * twist, bend - (kFirst + kSecondTime) * twist, twist};
  }
}

bool Radau::meetsRowsSetAside(const Attempt& attempt) const {
  std::vector<double> matrix(entries_.size());
  std::ranges::transform(entries_, matrix.begin(), &RealAndComplex::real);
  return attempt.dynamics.whole.areConsistent(attempt.values, matrix, factors_);
}

// By how much the cubic misses the equations between its stages. Through the real matrix, that gives the error of a
// slow unknown, and for a stiff one the error of the interpolant, which the usual estimate at the start would not see.
StepError Radau::estimateError(const Attempt& attempt) {
  constexpr double kShare = kShareOfEstimate;
  const auto& [dynamics, start, values, scale] = attempt;
  const SparseEquations& whole = dynamics.whole;
  const Index count = sizeOf(stages_);
  interpolate(dynamics, start, kShare * nanoseconds_, values);
  dynamics.setTime(values, kShare * nanoseconds_);
  whole.computeResiduals(values);
  const double inverseLength = 1 / (nanoseconds_ * kSecondsPerNanosecond);
  for (Index i = 0; i < count; ++i) realSide_[i] = values[whole.residuals[i]];
  for (Index i = 0; i < dynamics.stateCount; ++i) {
    const auto [first, second, third] = cubics_[i];
    realSide_[i] -= (first + kShare * (2 * second + 3 * kShare * third)) * inverseLength;
    isMagnified_ = isMagnified_ || std::fabs(realSide_[i]) * inverseAllowed_[i] > 10 * inverseLength;
  }
  factors_.solve(realSide_, realSolution_);
  metContradiction_ = factors_.hasDependentRows() && !meetsRowsSetAside(attempt);
  if (metContradiction_) return {HUGE_VAL};

  const auto measure = [&] {
    // Nothing can read a value inside a nanosecond, so what is no state matters less and less there.
    const double weightOfOthers = std::min(1.0, nanoseconds_ * nanoseconds_);
    StepError error;
    for (Index i = 0; i < count; ++i) {
      const double weight = noise_.empty() ? inverseAllowed_[i] : 1 / (1 / inverseAllowed_[i] + noise_[i]);
      const double ratio = std::fabs(realSolution_[i]) * weight * (i < dynamics.stateCount ? 1 : weightOfOthers);
      if (std::isnan(ratio)) return StepError{HUGE_VAL, i};
      if (ratio > error.ratio) error = {ratio, i};
    }
    return error;
  };
  if (const StepError error = measure(); error.ratio <= 1 || !noise_.empty()) return error;
  // A shorter step would be no cure for rounding.
  measureRounding(attempt);
  return measure();
}

StepError Radau::attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                         const ErrorScale& scale) {
  const SparseEquations& whole = dynamics.whole;
  const Attempt attempt{dynamics, start, end, scale};
  if (side_.size() != whole.pattern.rowCount()) prepareFor(dynamics);
  nanoseconds_ = nanoseconds;
  metContradiction_ = isMagnified_ = false;
  noise_.clear();
  predict(dynamics);
  if (!converge(attempt)) {
    // The last step may have been a bad guide.
    restart();
    return {HUGE_VAL};
  }
  fitCubics();
  const StepError error = estimateError(attempt);
  for (Index i = 0; i < stages_.size(); ++i) end[whole.unknowns[i]] = start[whole.unknowns[i]] + stages_[i][2];
  return error;
}

StepError Radau::attemptSafely(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                               const ErrorScale& scale, Newton& newton) {
  const SparseEquations& whole = dynamics.whole;
  const double seconds = nanoseconds * kSecondsPerNanosecond;
  for (const Index unknown : whole.unknowns) end[unknown] = start[unknown];
  dynamics.setTime(end, nanoseconds);
  if (newton.solve(whole, end, {.step = {{start, dynamics.stateCount}, seconds}}) > Solution::Several)
    return {HUGE_VAL};

  nanoseconds_ = nanoseconds;
  isMagnified_ = false;
  cubics_.resize(whole.unknowns.size());
  for (Index i = 0; i < cubics_.size(); ++i) {
    const double change = end[whole.unknowns[i]] - start[whole.unknowns[i]];
    cubics_[i] = {change, 0, 0};
    // The truth lies between this step and a forward one.
    realSide_[i] = i < dynamics.stateCount ? (change - seconds * start[whole.residuals[i]]) / 2 : 0;
  }
  // But a state that has run into a clamp, as a coil's current does when its diode blocks, is where the clamp holds it.
  newton.factors().solve(realSide_, realSolution_);
  StepError error;
  for (Index i = 0; i < dynamics.stateCount; ++i) {
    const double doubt = std::min({std::fabs(cubics_[i][0]), std::fabs(realSide_[i]), std::fabs(realSolution_[i])});
    if (const double ratio = doubt / scale.allowed(i, end[i]); ratio > error.ratio) error = {ratio, i};
  }
  return error;
}

bool Radau::interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) {
  const double share = nanoseconds / nanoseconds_;
  const Index* const unknowns = dynamics.whole.unknowns.data();
  for (Index i = 0; i < cubics_.size(); ++i) values[unknowns[i]] = start[unknowns[i]] + cubicAt(cubics_[i], share);
  return true;
}

std::size_t Radau::bytes() const {
  return factors_.bytes() + (5 * jacobian_.size() + 22 * realSide_.size()) * sizeof(double);
}

}  // namespace arche
