// The loops over the states are kept plain, so that the compiler can vectorise them.
#include "engine/numerics/runge_kutta.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace arche {
namespace {

// Wider vectors give the same bits, since each lane does the same operations.
#if defined(__x86_64__) && defined(__gnu_linux__)
#define ARCHE_WIDEST_VECTORS [[gnu::target_clones("avx", "default")]]
#else
#define ARCHE_WIDEST_VECTORS
#endif

// Each list has a number for every state.
struct StageLists {
  Index count;
  const double* start;
  const double* slope;
  double* sum;
  double* values;
};

ARCHE_WIDEST_VECTORS void addStage(StageLists lists, double weight, double reach) {
  const auto [count, start, slope, sum, values] = lists;
  for (std::size_t i = 0; i < count; ++i) {
    const double rate = slope[i];
    sum[i] += weight * rate;
    values[i] = start[i] + reach * rate;
  }
}

ARCHE_WIDEST_VECTORS void addLastStage(StageLists lists, double reach) {
  const auto [count, start, slope, sum, values] = lists;
  for (std::size_t i = 0; i < count; ++i) values[i] = start[i] + reach * (sum[i] + slope[i]);
}

#undef ARCHE_WIDEST_VECTORS

}  // namespace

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
  const StageLists lists{count, start, slope, sum, values};
  constexpr std::array<std::pair<double, double>, 3> kStages{{{1, 0.5}, {2, 0.5}, {2, 1}}};
  for (const auto& [weight, moment] : kStages) {
    addStage(lists, weight, moment * length);
    dynamics.setTime(values, moment * nanoseconds);
    if (!dynamics.computeRates(values)) return false;
    gatherRates();
  }
  addLastStage(lists, length / 6);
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
