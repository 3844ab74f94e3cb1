// Halving RK4's step leaves a sixteenth of its error, so the difference between the two is nearly all of that error.
#include "engine/run/network/step_audit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace arche {
namespace {

constexpr double kWorthANote = 1e-3;
constexpr std::int64_t kFinished = std::numeric_limits<std::int64_t>::max();

// A round step with a tenth of that error at the run's end, should the error go on growing in proportion to time.
Time betterStep(const Program& program, double error, Time now) {
  const double growth = std::clamp(inSeconds(program.duration) / inSeconds(std::max<Time>(now, 1)), 10.0, 1e4);
  const double wanted = inSeconds(program.network.step) * std::sqrt(std::sqrt(kWorthANote / 10 / (error * growth)));
  Time best = 1;
  for (Time decade = 1; inSeconds(decade) <= wanted; decade *= 10) {
    for (const Time step : {decade, 2 * decade, 5 * decade}) best = inSeconds(step) <= wanted ? step : best;
  }
  return best;
}

}  // namespace

void StepAudit::restart() {
  if (nextAudit_ != kFinished && steps_ - lastAudit_ >= 8) nextAudit_ = steps_;
}

bool StepAudit::stepInHalves(const Evaluator& evaluator, Stepper& stepper, const NetworkPoint& from,
                             const NetworkPoint& to) {
  const Index count = evaluator.island.stateCount;
  NetworkPoint point = from;
  deviations_.resize(count);
  for (Index i = 0; i < count && isCarried_; ++i) point.values[i] += deviations_[i];
  const double half = from.time.nanosecondsTo(to.time) / 2;
  for (int i = 0; i < 2; ++i) {
    if (evaluator.complete(point.values.data()) != Solution::Single) return false;
    const NetworkPoint start = point;
    if (!stepper.rungeKutta().interpolate(IslandDynamics(evaluator, start), start.values.data(), half,
                                          point.values.data()))
      return false;
    point.time = point.time.atOffset(point.time.fraction + half);
    evaluator.setTime(point);
  }
  if (!evaluator.island.constraints.residuals.empty()) evaluator.complete(point.values.data());
  for (Index i = 0; i < count; ++i) deviations_[i] = point.values[i] - to.values[i];
  return true;
}

StepAudit::Finding StepAudit::largestError(std::span<const double> peaks, const NetworkPoint& to) const {
  double highest = 0;
  for (Index i = 0; i < peaks.size(); ++i) highest = std::max({highest, peaks[i], std::fabs(to.values[i])});
  Finding finding;
  for (Index i = 0; i < peaks.size(); ++i) {
    // The first stirrings of a state are all error, and tell nothing of how large it will be.
    const double size = std::fabs(to.values[i]);
    const bool isGrowing = size > 1.05 * peaks[i];
    const double error =
        std::fabs(deviations_[i]) / (isGrowing ? highest : std::max(peaks[i], size) + 1e-9 * highest + 1e-14);
    if (isGrowing && steps_ < 200 && (steps_ < 16 || error < 0.03)) continue;
    if (error > finding.error) finding = {i, error * 16 / 15};
  }
  return finding;
}

void StepAudit::weigh(double error) {
  if (!isCarried_) {
    errorSum_ += error * static_cast<double>(steps_ - lastAudit_);
    isCarried_ = errorSum_ > sumOfConcern_ || error > kWorthANote / 20;
    // The gaps are primes, so that the audits do not keep in step with an oscillation.
    nextAudit_ = isCarried_ || steps_ < 10 ? steps_ : steps_ + (error > 1e-6 ? 7 : error > 1e-9 ? 29 : 127);
    spellStart_ = steps_;
    spellEnd_ = steps_ + 32;
    largestBefore_ = largest_ = 0;
    return;
  }
  // Each spell is as long as all before it. An error that has stopped growing is one that the network damps.
  largest_ = std::max(largest_, error);
  if (steps_ < spellEnd_) return;
  spellEnd_ += steps_ - spellStart_;
  isCarried_ = largest_ > 1.2 * std::exchange(largestBefore_, largest_);
  if (isCarried_) return;
  errorSum_ = 0;
  sumOfConcern_ *= 2;
}

std::optional<StepAudit::Finding> StepAudit::audit(const Evaluator& evaluator, Stepper& stepper,
                                                   const NetworkPoint& from, const NetworkPoint& to) {
  if (evaluator.island.stateCount == 0) nextAudit_ = kFinished;
  if (nextAudit_ == kFinished || !stepInHalves(evaluator, stepper, from, to)) {
    isCarried_ = false;
    return std::nullopt;
  }
  Finding finding = largestError(stepper.scale().peaks(), to);
  weigh(finding.error);
  lastAudit_ = steps_;
  if (finding.error <= kWorthANote) return std::nullopt;
  nextAudit_ = kFinished;
  finding.betterStep = betterStep(evaluator.program, finding.error, to.time.whole);
  return finding;
}

}  // namespace arche
