// In an oscillation the error passes through 0 twice a period. A step that grew there would be rejected, and each new
// length costs an implicit method new factors. So after one such rejection the steps stay under a ceiling, which is
// lifted ever faster for as long as no step's error comes up to it.
#include "engine/numerics/step_control.h"

#include <algorithm>

namespace arche {
namespace {

constexpr double kFirstRise = 0.004;

}  // namespace

double StepControl::afterRejection(const Outcome& outcome, double growth) {
  const bool hasOverreached =
      outcome.isImplicit && !outcome.isRetry && lastLength_ > 0 && outcome.length > 1.1 * lastLength_;
  ceiling_ = hasOverreached && std::isfinite(outcome.error) ? std::max(lastLength_, outcome.length * growth) : HUGE_VAL;
  rise_ = kFirstRise;
  // An error that shortening has not cured does not follow the method's order.
  return outcome.isRetry ? std::min(growth, 0.3) : growth;
}

double StepControl::underCeiling(double length) {
  const double lifted = ceiling_ * (1 + rise_);
  rise_ = length < lifted ? kFirstRise : 1.5 * rise_;
  const double allowed = std::min(length, lifted);
  ceiling_ = rise_ > 1 ? HUGE_VAL : allowed;
  return allowed;
}

double StepControl::growthAfter(const Outcome& outcome) {
  // The error grows as the fourth power of the length in one method, and about the fifth in the other.
  const auto root = [&](double x) {
    const double fourth = std::sqrt(std::sqrt(x));
    return outcome.isImplicit ? fourth : fourth / std::sqrt(std::sqrt(fourth));
  };
  const double error = std::max(outcome.error, 1e-8);
  double growth = std::isinf(error) ? 0.3 : 0.87 / root(error);
  if (!(error <= 1)) return afterRejection(outcome, growth);

  const bool hasCeiling = std::isfinite(ceiling_);
  // Gustafsson's rule: if the error has risen from step to step, expect it to go on rising.
  if (!hasCeiling && lastLength_ > 0 && error > 0.01)
    growth *= std::clamp(outcome.length / lastLength_ * root(lastError_ / error), 0.5, 1.0);
  lastLength_ = outcome.length;
  lastError_ = std::max(error, 0.01);
  if (outcome.isRetry) growth = std::min(growth, 1.0);
  if (hasCeiling) growth = underCeiling(outcome.length * growth) / outcome.length;
  // The same length can keep its factors.
  return outcome.isImplicit && growth > 0.97 && growth < 1.2 ? 1 : growth;
}

}  // namespace arche
