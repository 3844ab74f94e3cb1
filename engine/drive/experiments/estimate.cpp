// Welford's sums, and the engine's own maths, so that every build gives the same bits.
#include "engine/drive/experiments/estimate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/maths.h"

namespace arche {
namespace {

// The chance that |t| is below sqrt(freedom) * tan(angle). For whole degrees of freedom it is a finite series.
double chanceWithin(double angle, std::uint64_t freedom) {
  const double cosine = maths::cos(angle);
  const bool isOdd = freedom % 2 == 1;
  double sum = 0;
  double term = isOdd ? cosine : 1;
  for (std::uint64_t k = isOdd ? 3 : 2; k <= freedom; k += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  sum *= maths::sin(angle);
  return isOdd ? (angle + sum) * 2 / std::numbers::pi : sum;
}

double studentsT95(std::uint64_t freedom) {
  constexpr std::uint64_t kLongestSeries = 1000;
  const auto n = static_cast<double>(freedom);
  if (freedom > kLongestSeries) {
    // Fisher's expansion about the normal quantile. Its next term is below 1e-8 here.
    constexpr double kZ = 1.959963984540054;
    constexpr double kSquare = kZ * kZ;
    return kZ + kZ * (kSquare + 1) / (4 * n) + kZ * ((5 * kSquare + 16) * kSquare + 3) / (96 * n * n);
  }
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 52; ++halving) {
    const double middle = (low + high) / 2;
    (chanceWithin(middle, freedom) < 0.95 ? low : high) = middle;
  }
  return std::sqrt(n) * maths::tan(low);
}

}  // namespace

void Estimate::add(double value) {
  const bool replaces = ++count_ == 1 || std::isnan(value);
  min_ = replaces ? value : std::min(min_, value);
  max_ = replaces ? value : std::max(max_, value);
  const double distance = value - mean_;
  mean_ += distance / static_cast<double>(count_);
  squares_ += distance * (value - mean_);
}

Estimate::Summary Estimate::summary() const {
  if (count_ == 0) return {};
  if (count_ == 1) return {.mean = mean_, .min = min_, .max = max_};
  const double deviation = std::sqrt(squares_ / static_cast<double>(count_ - 1));
  const double margin = studentsT95(count_ - 1) * deviation / std::sqrt(static_cast<double>(count_));
  return {mean_, mean_ - margin, mean_ + margin, min_, max_, deviation};
}

}  // namespace arche
