// The loops over the states are kept plain, so that the compiler can vectorise them.
#include "engine/numerics/runge_kutta.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace arche {

RungeKutta::RungeKutta(std::span<const Index> rates) : rates_(rates) {
  for (Index i = 0; i < rates.size() && hasRatesInRow_; ++i)
    hasRatesInRow_ = rates[i] == rates[0] + i && rates[i] >= rates.size();
}

StepError RungeKutta::attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                              const ErrorScale& /*scale*/) {
  if (!interpolate(dynamics, start, nanoseconds, end)) return {HUGE_VAL};
  if (hasRatesInRow_ && !dynamics.whole.isLinear && !rates_.empty())
    std::copy_n(end + rates_[0], rates_.size(), gathered_.begin());
  return {};
}

bool RungeKutta::interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) {
  const Index count = sizeOf(rates_);
  if (count == 0) return true;
  // A product with kSecondsPerNanosecond would round otherwise, and change the runs of released models.
  const double length = nanoseconds / kSecond;
  sum_.resize(count);
  gathered_.resize(count);
  const Index* rates = rates_.data();
  double* sum = sum_.data();
  double* gathered = gathered_.data();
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
    dynamics.setTime(values, moment * nanoseconds);
    if (!dynamics.computeRates(values)) return false;
    gatherRates();
  }
  for (Index i = 0; i < count; ++i) values[i] = start[i] + length / 6 * (sum[i] + slope[i]);
  return true;
}

// With the rate at the end in place of the last stage's, the same stages make a method of order 3.
bool RungeKutta::isDoubtful(const double* end, double nanoseconds, std::span<const double> peaks) const {
  if (rates_.empty()) return false;
  const double floor = 1e-6 * *std::ranges::max_element(peaks) + 1e-9;
  for (Index i = 0; i < rates_.size(); ++i) {
    const double error = nanoseconds / kSecond / 6 * (gathered_[i] - end[rates_[i]]);
    if (!(std::fabs(error) <= 1e-6 * (std::max(peaks[i], std::fabs(end[i])) + floor))) return true;
  }
  return false;
}

}  // namespace arche
