// The coefficients are those of Dormand and Prince (1980), and the interpolant's are Shampine's (1986).
#include "engine/numerics/dormand_prince.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace arche {
namespace {

constexpr Index kSlopeCount = 7;
using SlopeWeights = std::array<double, kSlopeCount>;

constexpr SlopeWeights kMoments{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};
constexpr std::array<SlopeWeights, kSlopeCount> kStageWeights{
    {{},
     {1.0 / 5},
     {3.0 / 40, 9.0 / 40},
     {44.0 / 45, -56.0 / 15, 32.0 / 9},
     {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
     {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
     {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}}};
constexpr SlopeWeights kErrorWeights{71.0 / 57600,      0,          -71.0 / 16695, 71.0 / 1920,
                                     -17253.0 / 339200, 22.0 / 525, -1.0 / 40};
constexpr SlopeWeights kBulgeWeights{-12715105075.0 / 11282082432,  0,
                                     87487479700.0 / 32700410799,   -10690763975.0 / 1880347072,
                                     701980252875.0 / 199316789632, -1453857185.0 / 822651844,
                                     69997945.0 / 29380423};

// The errors of steps add up where nothing damps them, as in an oscillator. Steps of this method are cheap, so each is
// held to a small share of the tolerance.
constexpr double kShareOfTolerance = 0.01;

template <Index kCount>
double weighed(const SlopeWeights& weights, const double* slopes, Index stride) {
  double sum = weights[0] * slopes[0];
  for (Index stage = 1; stage < kCount; ++stage) sum += weights[stage] * slopes[stage * stride];
  return sum;
}

}  // namespace

StepError DormandPrince::attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                                 const ErrorScale& scale) {
  const Index count = count_ = dynamics.stateCount;
  nanoseconds_ = nanoseconds;
  stiffness_ = 0;
  if (count == 0) {
    dynamics.setTime(end, nanoseconds);
    return {dynamics.computeRates(end) ? 0 : HUGE_VAL};
  }
  slopes_.resize(kSlopeCount * count);
  change_.resize(count);
  const double seconds = nanoseconds * kSecondsPerNanosecond;
  const Index* const rates = dynamics.whole.residuals.data();
  double* const slopes = slopes_.data();
  double* const change = change_.data();
  for (Index i = 0; i < count; ++i) slopes[i] = seconds * start[rates[i]];

  const auto takeStage = [&]<Index kStage>() {
    for (Index i = 0; i < count; ++i) change[i] = weighed<kStage>(kStageWeights[kStage], slopes + i, count);
    for (Index i = 0; i < count; ++i) end[i] = start[i] + change[i];
    dynamics.setTime(end, kMoments[kStage] * nanoseconds);
    if (!dynamics.computeRates(end)) return false;
    for (Index i = 0; i < count; ++i) slopes[kStage * count + i] = seconds * end[rates[i]];
    if (kStage == 5) sixth_.assign(end, end + count);
    return true;
  };
  if (!(takeStage.operator()<1>() && takeStage.operator()<2>() && takeStage.operator()<3>() &&
        takeStage.operator()<4>() && takeStage.operator()<5>() && takeStage.operator()<6>()))
    return {HUGE_VAL};

  noise_.assign(count, 0);
  const StepError error = measure(end, scale);
  if (error.ratio <= 1 || !std::isfinite(error.ratio)) return error;

  // A shorter step would be no cure for rounding.
  std::vector<double> changes(dynamics.whole.residuals.size());
  for (Index draw = 0; draw < 2; ++draw) {
    dynamics.sampleRounding(end, nanoseconds, draw, changes);
    for (Index i = 0; i < count; ++i) {
      noise_[i] = std::max(noise_[i], 4 * seconds * std::fabs(changes[i]));
      end[i] = start[i] + change[i];
    }
  }
  dynamics.setTime(end, nanoseconds);
  dynamics.computeRates(end);
  // A step that is too long to be stable also magnifies rounding.
  return stiffness_ > 3 ? error : measure(end, scale);
}

StepError DormandPrince::measure(const double* end, const ErrorScale& scale) {
  StepError error;
  double slopesApart = 0;
  double statesApart = 0;
  for (Index i = 0; i < count_; ++i) {
    const double weight = 1 / (kShareOfTolerance * scale.allowed(i, end[i]) + noise_[i]);
    const double ratio = std::fabs(weighed<kSlopeCount>(kErrorWeights, &slopes_[i], count_)) * weight;
    if (!std::isfinite(ratio + end[i])) return {HUGE_VAL, i};
    if (ratio > error.ratio) error = {ratio, i};
    // The last two stages are at one time, so how their slopes differ shows the Jacobian.
    slopesApart += std::fabs(slopes_[6 * count_ + i] - slopes_[5 * count_ + i]) * weight;
    statesApart += std::fabs(end[i] - sixth_[i]) * weight;
  }
  stiffness_ = statesApart > 0 ? slopesApart / statesApart : 0;
  return error;
}

bool DormandPrince::interpolate(const Dynamics& /*dynamics*/, const double* start, double nanoseconds, double* values) {
  const double share = nanoseconds / nanoseconds_;
  const double rest = 1 - share;
  for (Index i = 0; i < count_; ++i) {
    const double first = slopes_[i] - change_[i];
    const double second = change_[i] - slopes_[6 * count_ + i] - first;
    const double bulge = weighed<kSlopeCount>(kBulgeWeights, &slopes_[i], count_);
    values[i] = start[i] + share * (change_[i] + rest * (first + share * (second + rest * bulge)));
  }
  return true;
}

}  // namespace arche
