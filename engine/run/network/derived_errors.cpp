// The outputs are worked out twice, with and without the estimated error of the unknowns.
#include "engine/run/network/derived_errors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/base/random.h"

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

}  // namespace

double DerivedErrors::measure(const Evaluator& evaluator, const Dynamics& dynamics, Radau& radau,
                              const NetworkPoint& from, double nanoseconds) {
  if (sizes_.empty()) {
    for (const NetworkOutput& output : evaluator.island.outputs) {
      if (output.at >= evaluator.island.stateCount) places_.push_back(output.at);
    }
    std::ranges::sort(places_);
    places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
    sizes_.resize(places_.size() + 1);
  }
  const std::span<const Index> unknowns = dynamics.whole.unknowns;
  const std::span<const double> errors = radau.errors();
  values_ = from.values;
  radau.interpolate(dynamics, from.values.data(), Radau::kShareOfEstimate * nanoseconds, values_.data());
  dynamics.setTime(values_.data(), Radau::kShareOfEstimate * nanoseconds);
  moved_ = values_;
  for (Index i = 0; i < unknowns.size(); ++i) moved_[unknowns[i]] += errors[i];
  computeAllOutputs(evaluator, from.slides, values_);
  computeAllOutputs(evaluator, from.slides, moved_);

  // Nothing can read a value inside a nanosecond, so it matters less and less there.
  const double tolerance = kLeeway * evaluator.program.network.tolerance / std::min(1.0, nanoseconds * nanoseconds);
  const auto allowed = [&](Index i) {
    return tolerance * std::max({sizes_[i], std::fabs(moved_[places_[i]]), kLeastSize});
  };
  const auto errorOf = [&](Index i) { return std::fabs(moved_[places_[i]] - values_[places_[i]]); };
  double largest = 0;
  for (Index i = 0; i < places_.size(); ++i) {
    if (errorOf(i) > largest * allowed(i)) largest = errorOf(i) / allowed(i);
  }

  if (stepsFreeOfRounding_ > 0) --stepsFreeOfRounding_;
  if (largest > (stepsFreeOfRounding_ > 0 ? 1 : 0.3)) {
    // Rounding is magnified too, and a shorter step would be no cure for that.
    std::vector<double> rounded = values_;
    Slot stream = floatSlot(nanoseconds);
    for (const Index unknown : unknowns)
      rounded[unknown] *= rounded[unknown] == 1
                              ? 1
                              : 1 + 1e3 * std::numeric_limits<double>::epsilon() * (random::uniform(stream) - 0.5);
    dynamics.setTime(rounded.data(), Radau::kShareOfEstimate * nanoseconds + 100 * dynamics.timeRounding);
    computeAllOutputs(evaluator, from.slides, rounded);
    const double withRounding = std::exchange(largest, 0);
    for (Index i = 0; i < places_.size(); ++i)
      largest = std::max(largest, errorOf(i) / (allowed(i) + std::fabs(rounded[places_[i]] - values_[places_[i]])));
    stepsFreeOfRounding_ = largest > 0.99 * withRounding ? 32 : 0;
  }
  if (largest <= 1 && nanoseconds >= 1) {
    for (Index i = 0; i < places_.size(); ++i) sizes_[i] = std::max(0.98 * sizes_[i], std::fabs(moved_[places_[i]]));
  }
  stepsToGo_ = largest > 0.05 ? 16 : std::max<Index>(stepsToGo_, 1) - 1;
  return largest;
}

}  // namespace arche
