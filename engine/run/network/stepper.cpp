// Steps under error control. An island with loops always takes implicit ones, since an explicit step would solve the
// loops again at each stage. Any other takes explicit steps for as long as accuracy, not stability, is what limits
// them.
#include "engine/run/network/stepper.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/vm/network/settler.h"

namespace arche {
namespace {

// In nanoseconds. What is over sooner, such as the current of a coil dying in a diode's leak, is taken as a jump.
constexpr double kShortestStep = 1e-6;

// How far the sines turn between two points, as a multiple of what one step may cover.
double turnsBetween(const Island& island, const NetworkPoint& from, const NetworkPoint& to) {
  double largest = 0;
  for (const Index phase : island.phases) largest = std::max(largest, std::fabs(to.values[phase] - from.values[phase]));
  // What is delayed must be as exact between the ends of a step as at them.
  return largest / (island.delays.empty() ? 1.5 : 0.2);
}

}  // namespace

Stepper::Stepper(const Evaluator& evaluator, const NetworkPoint& start)
    : network_(&evaluator.program.network),
      island_(&evaluator.island),
      scale_(network_->tolerance, (island_->sliding.unknowns.empty() ? island_->whole : island_->sliding).unknowns,
             island_->stateCount, start.values.data()),
      rungeKutta_(std::span(island_->whole.residuals).first(island_->stateCount)) {
  if (network_->step == 0) return;
  proposal_ = static_cast<double>(network_->step);
  std::vector<double> values = start.values;
  isStiff_ = isStiffAt(evaluator, values.data());
}

bool Stepper::needsImplicit(const NetworkPoint& point) const {
  return isStiff_ || point.isSingular || point.time.whole < implicitUntil_ ||
         (network_->step == 0 && !island_->loops.empty());
}

Stepper::Result Stepper::step(const Evaluator& evaluator, NetworkPoint& from, const FineTime& furthest,
                              NetworkPoint& to) {
  if (network_->step != 0) return stepOnGrid(evaluator, from, furthest, to);
  const IslandDynamics dynamics(evaluator, from);
  return controlledStep({evaluator, dynamics, from, to}, furthest);
}

double Stepper::longestStep(const NetworkPoint& from) const {
  if (network_->step != 0) return HUGE_VAL;
  double longest = std::min(turnLimit_, static_cast<double>(network_->longestStep));
  // No estimate of error knows of a bump that lies between two stages.
  if (network_->longestStep == kNever && island_->mayHaveBumps)
    longest = std::min(longest, static_cast<double>(std::max(kMillisecond, from.time.whole / 100)));
  for (const Drive& drive : from.drives) {
    if (drive.lag > 0 && drive.start != drive.command)
      longest =
          std::min(longest, std::max(0.0, drive.nanosecondsTo(from.time.whole)) + static_cast<double>(drive.lag) / 4);
  }
  return std::max(longest, 1.0);
}

void Stepper::aim(const Leg& leg, const FineTime& furthest) {
  const FineTime& start = leg.from.time;
  const double length = std::min(proposal_, longestStep(leg.from));
  leg.to = leg.from;
  // A step is stretched a little rather than leave a sliver, and ends on a whole nanosecond when that costs little.
  if (const double room = start.nanosecondsTo(furthest); length * 1.05 >= room) {
    leg.to.time = furthest;
  } else {
    leg.to.time = start.atOffset(length < 16 ? start.fraction + length : std::floor(start.fraction + length));
  }
  length_ = start.nanosecondsTo(leg.to.time);
}

// Arithmetic on subnormal numbers is slow, and a decay would reach them.
void Stepper::flushTinyStates(double* values) const {
  for (double& state : std::span(values, island_->stateCount)) state = std::fabs(state) < 1e-290 ? 0 : state;
}

StepError Stepper::attempt(const Leg& leg) {
  const auto& [evaluator, dynamics, from, to] = leg;
  const double* start = from.values.data();
  double* end = to.values.data();
  valuesStepped_ += 2 * island_->steppedCount;
  method_ = needsImplicit(from) ? Method::Radau : Method::DormandPrince;
  Integrator& integrator = isImplicit() ? static_cast<Integrator&>(radau_) : dormandPrince_;
  StepError error = integrator.attempt(dynamics, start, end, length_, scale_);
  // Where a diode cuts a coil off, no polynomial fits, however short the step.
  const bool isShortest = proposal_ <= kShortestStep;
  const bool hasDiverged = std::isinf(error.ratio) && length_ <= 1 && !dynamics.whole.isLinear;
  if (isImplicit() && error.ratio > 1 && (isShortest || hasDiverged) && !radau_.metContradiction()) {
    error = radau_.attemptSafely(dynamics, start, end, length_, scale_, evaluator.newton());
    if (isShortest && std::isfinite(error.ratio)) error.ratio = std::min(error.ratio, 0.1);
  } else if (isImplicit() && error.ratio <= 1 && !isShortest && (radau_.magnifiesErrors() || derived_.haveMattered())) {
    error.ratio = std::max(error.ratio, derived_.measure({evaluator, dynamics, scale_, from, length_}, radau_));
  }
  if (!(error.ratio <= 1)) return error;

  flushTinyStates(end);
  evaluator.setTime(to);
  const bool hasRates = !isImplicit() && island_->constraints.residuals.empty();
  return (hasRates ? evaluator.completeAfterRates(end) : evaluator.completeWithoutSolving(to)) ? error
                                                                                               : StepError{HUGE_VAL};
}

void Stepper::proposeNext(const StepError& error, bool wasRejected) {
  const double growth = control_.growthAfter({length_, error.ratio, isImplicit(), wasRejected});
  // A step that something else cut short says little about a longer one.
  const double next = length_ * std::clamp(growth, 0.1, length_ < 100 ? 40.0 : 8.0);
  proposal_ = growth >= 1 ? std::max(next, std::min(proposal_, length_ * growth)) : next;

  if (error.worst == kNone || growth > 3) return;
  stepsLimited_.resize(std::max<std::size_t>(stepsLimited_.size(), error.worst + 1));
  ++stepsLimited_[error.worst];
}

void Stepper::chooseMethod(const Leg& leg, bool isAccepted) {
  if (network_->step != 0 || !island_->loops.empty() || leg.from.slides) return;
  const bool wasStiff = isStiff_;
  // The explicit method's own hint costs nothing, but it may miss what is stiff among many states.
  const double hint = wasStiff ? 0 : dormandPrince_.stiffness();
  stiffSteps_ = hint > 1.5 ? stiffSteps_ + 1 : 0;
  if (!isAccepted) isStiff_ = isStiff_ || hint > 100 || length_ < 1e-2;
  if (isAccepted && (stepsToNextTest_ <= 1 || stiffSteps_ == 4)) {
    const double rate = stiffness_.fastestRate(leg.evaluator, leg.to.values.data(), 1);
    // An implicit step costs as much as several explicit ones, but it is held less strictly, and so is longer.
    isStiff_ = rate * length_ * kSecondsPerNanosecond > (wasStiff ? 2.5 : 1.5);
    stepsToNextTest_ = isStiff_ || wasStiff ? 24 : 100;
  } else if (isAccepted) {
    --stepsToNextTest_;
  }
  if (!isStiff_ || wasStiff) return;
  radau_.restart();
  stepsToNextTest_ = 24;
}

Stepper::Result Stepper::controlledStep(const Leg& leg, const FineTime& furthest) {
  for (bool wasRejected = false;; wasRejected = true) {
    proposal_ = std::max(proposal_, kShortestStep);
    aim(leg, furthest);
    const StepError error = attempt(leg);
    const bool isHopeless = proposal_ <= kShortestStep || (radau_.metContradiction() && length_ < 1e-3);
    if (error.ratio > 1 && isImplicit() && isHopeless) return force(leg, furthest);

    const double turns = error.ratio <= 1 && network_->step == 0 ? turnsBetween(*island_, leg.from, leg.to) : 0;
    if (error.ratio <= 1) turnLimit_ = turns > 0 ? length_ / turns : HUGE_VAL;
    if (turns > 1.5 && length_ > 2) continue;

    const bool wasStiff = isStiff_;
    chooseMethod(leg, error.ratio <= 1);
    if (error.ratio <= 1 || isStiff_ == wasStiff) proposeNext(error, wasRejected);
    if (error.ratio <= 1) break;
    ++counts_.rejections;
  }
  ++(isImplicit() ? counts_.implicitSteps : counts_.explicitSteps);
  if (length_ >= 1) forcedSteps_ = 0;
  return Result::Made;
}

// The equations may have no solution just past a limit that a condition is about to cross, or a branch of a loop may
// end here. So this moves on by a hair, and by more each time that this has not helped.
Stepper::Result Stepper::force(const Leg& leg, const FineTime& furthest) {
  constexpr Index kMostForcedSteps = 24;
  const auto& [evaluator, dynamics, from, to] = leg;
  method_ = Method::None;
  if (++forcedSteps_ > kMostForcedSteps) return Result::Failed;
  const double hair = std::max(2 * dynamics.timeRounding, std::ldexp(kShortestStep, static_cast<int>(forcedSteps_)));
  to = from;
  to.time = std::min(furthest, from.time.atOffset(from.time.fraction + std::min(hair, 1 + 2 * dynamics.timeRounding)));
  length_ = from.time.nanosecondsTo(to.time);
  for (Index i = 0; i < island_->stateCount; ++i) {
    const double most = scale_.allowed(i, from.values[i]);
    to.values[i] += std::clamp(length_ * kSecondsPerNanosecond * from.values[dynamics.whole.residuals[i]], -most, most);
  }
  evaluator.setTime(to);
  proposal_ = length_;
  isFirstStep_ = false;
  return Result::Forced;
}

bool Stepper::interpolate(const Evaluator& evaluator, const NetworkPoint& from, const FineTime& time,
                          NetworkPoint& point) {
  const IslandDynamics dynamics(evaluator, from);
  const double nanoseconds = from.time.nanosecondsTo(time);
  point = from;
  point.time = time;
  if (method_ == Method::None) return true;
  Integrator& integrator = isImplicit()     ? static_cast<Integrator&>(radau_)
                           : isRungeKutta() ? static_cast<Integrator&>(rungeKutta_)
                                            : dormandPrince_;
  if (!integrator.interpolate(dynamics, from.values.data(), nanoseconds, point.values.data())) return false;
  evaluator.setTime(point);
  return isRungeKutta() ? evaluator.complete(point.values.data()) == Solution::Single
                        : evaluator.completeWithoutSolving(point);
}

void Stepper::finish(const NetworkPoint& from, const NetworkPoint& end) {
  if (isRungeKutta()) return scale_.notePeaks(end.values.data());
  const double used = from.time.nanosecondsTo(end.time);
  scale_.follow(end.values.data(), used, static_cast<double>(from.time.whole));
  if (isImplicit()) radau_.goOn();
  wasStiff_ = wasStiff_ || isStepStiff_;
  if (!std::exchange(isFirstStep_, false)) return;

  constexpr std::size_t kMostModes = 64;
  auto known = std::ranges::find(firstSteps_, mode_, &FirstStep::mode);
  if (known == firstSteps_.end()) {
    if (firstSteps_.size() == kMostModes) firstSteps_.erase(firstSteps_.begin());
    known = firstSteps_.emplace(firstSteps_.end());
  }
  // Planning far past the next event only makes its crossings harder to find.
  *known = {mode_, std::min(proposal_, std::max({4 * used, length_ / 2, 1.0})), isStiff_};
}

void Stepper::restart(const Evaluator& evaluator, NetworkPoint& point) {
  radau_.restart();
  scale_.notePeaks(point.values.data());
  control_.restart();
  derived_.restart();
  implicitUntil_ = 0;
  mode_ = fingerprintOfMode(island_->conditions, point.values.data(), true);
  isFirstStep_ = true;
  const auto known = std::ranges::find(firstSteps_, mode_, &FirstStep::mode);
  if (known != firstSteps_.end() && forcedSteps_ == 0) {
    proposal_ = known->nanoseconds;
    if (network_->step == 0) isStiff_ = known->isStiff;
  }
  // A nonlinear network finds out by trying.
  if (network_->step != 0 && !point.isSingular)
    isStiff_ = (island_->whole.isLinear || isStiff_) && isStiffAt(evaluator, point.values.data());
}

std::size_t Stepper::bytes() const {
  return radau_.bytes() + dormandPrince_.bytes() + 8 * island_->whole.unknowns.size() * sizeof(double);
}

}  // namespace arche
