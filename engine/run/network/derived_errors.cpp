// The outputs are worked out twice, with and without the estimated error of the unknowns.
#include "engine/run/network/derived_errors.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/random.h"
#include "engine/run/network/polish.h"

namespace arche {
namespace {

// Such an error is gone by the end of the step, so it adds to no other.
constexpr double kLeeway = 100;
constexpr double kLeastSize = 1e-5;

void computeAllOutputs(const Evaluator& evaluator, bool slides, std::vector<double>& values) {
  if (slides) evaluator.computeHeld(values.data());
  evaluator.code().run(evaluator.island.rateCode, values.data());
  evaluator.code().run(evaluator.island.checkCode, values.data());
  evaluator.computeOutputs(values);
}

// Interpolation keeps linear equations true, if time is not in them.
bool mayMissLoops(const Island& island) {
  return !island.loops.empty() && (!island.whole.isLinear || island.variesInTime);
}

}  // namespace

template <typename Look>
double DerivedErrors::SecondLook::improve(double error, Look look) {
  if (stepsPutOff_ > 0) --stepsPutOff_;
  if (error <= (stepsPutOff_ > 0 ? 1 : 0.3)) return error;
  const double improved = std::min(error, look());
  stepsPutOff_ = improved > 0.9 * error ? 32 : 0;
  return improved;
}

void DerivedErrors::listPlaces(const Island& island) {
  for (const NetworkOutput& output : island.outputs) {
    if (output.at >= island.stateCount) places_.push_back(output.at);
  }
  std::ranges::sort(places_);
  places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
  outputCount_ = sizeOf(places_);
  for (const Condition& condition : island.conditions) {
    if (condition.readsLoop) places_.push_back(condition.argument);
  }
  for (const Delay& delay : island.delays) places_.push_back(delay.argument);
  sizes_.resize(places_.size() + 1);
}

double DerivedErrors::largestError(const Attempt& attempt, Index first, Index end, const double* rounded) const {
  // Nothing can read a value inside a nanosecond, so it matters less and less there.
  const double tolerance =
      kLeeway * attempt.evaluator.program.network.tolerance / std::min(1.0, attempt.nanoseconds * attempt.nanoseconds);
  double largest = 0;
  for (Index i = first; i < end; ++i) {
    const Index at = places_[i];
    const double noise = rounded == nullptr ? 0 : std::fabs(rounded[at] - values_[at]);
    const double allowed = tolerance * std::max({sizes_[i], std::fabs(moved_[at]), kLeastSize}) + noise;
    const double error = std::fabs(moved_[at] - values_[at]);
    if (error > largest * allowed) largest = error / allowed;
  }
  return largest;
}

// Flows that should add up to 0, as a ground's do, miss that by a hair while the loops are only interpolated. Against
// its own size that is an enormous error, but no reader sees it.
double DerivedErrors::errorOncePolished(const Attempt& attempt) {
  // Conditions and delays do see it.
  const double ofArguments = largestError(attempt, outputCount_, sizeOf(places_));
  std::vector<double> values = values_;
  std::vector<double> scratch;
  if (!polishLoops(attempt.evaluator, attempt.scale, values, scratch) ||
      !polishLoops(attempt.evaluator, attempt.scale, moved_, scratch))
    return HUGE_VAL;
  values_.swap(values);
  attempt.evaluator.computeOutputs(values_);
  attempt.evaluator.computeOutputs(moved_);
  return std::max(ofArguments, largestError(attempt, 0, outputCount_));
}

// Rounding is magnified too, and a shorter step would be no cure for that.
double DerivedErrors::errorBeyondRounding(const Attempt& attempt) {
  const auto& [evaluator, dynamics, scale, from, nanoseconds] = attempt;
  std::vector<double> rounded = values_;
  Slot stream = floatSlot(nanoseconds);
  for (const Index unknown : dynamics.whole.unknowns) {
    if (rounded[unknown] != 1)
      rounded[unknown] *= 1 + 1e3 * std::numeric_limits<double>::epsilon() * (random::uniform(stream) - 0.5);
  }
  dynamics.setTime(rounded.data(), Radau::kShareOfEstimate * nanoseconds + 100 * dynamics.timeRounding);
  computeAllOutputs(evaluator, from.slides, rounded);
  return largestError(attempt, 0, outputCount_, rounded.data());
}

double DerivedErrors::measure(const Attempt& attempt, Radau& radau) {
  const auto& [evaluator, dynamics, scale, from, nanoseconds] = attempt;
  if (sizes_.empty()) listPlaces(evaluator.island);
  const std::span<const Index> unknowns = dynamics.whole.unknowns;
  const std::span<const double> errors = radau.errors();
  values_ = from.values;
  radau.interpolate(dynamics, from.values.data(), Radau::kShareOfEstimate * nanoseconds, values_.data());
  dynamics.setTime(values_.data(), Radau::kShareOfEstimate * nanoseconds);
  moved_ = values_;
  for (Index i = 0; i < unknowns.size(); ++i) moved_[unknowns[i]] += errors[i];
  computeAllOutputs(evaluator, from.slides, values_);
  computeAllOutputs(evaluator, from.slides, moved_);

  // Polishing changes the values, so it comes last.
  double largest = largestError(attempt, 0, outputCount_);
  largest = rounding_.improve(largest, [&] { return errorBeyondRounding(attempt); });
  if (mayMissLoops(evaluator.island) && !from.isSingular)
    largest = polishing_.improve(largest, [&] { return errorOncePolished(attempt); });

  if (largest <= 1 && nanoseconds >= 1) {
    for (Index i = 0; i < places_.size(); ++i) sizes_[i] = std::max(0.98 * sizes_[i], std::fabs(moved_[places_[i]]));
  }
  stepsToGo_ = largest > 0.05 ? 16 : std::max<Index>(stepsToGo_, 1) - 1;
  return largest;
}

}  // namespace arche
