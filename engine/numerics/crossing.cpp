// The span is halved, earlier half first, until every curve is either clear of its limits or runs one way. Then a
// change is narrowed down by the Illinois form of regula falsi.
#include "engine/numerics/crossing.h"

#include <algorithm>
#include <utility>

namespace arche {
namespace {

// In radians. Over this, three samples still show the shape of a sine.
constexpr double kLongestTurn = 1.5;
// Rounding can look like bends at every scale.
constexpr Index kMostBends = 400;
constexpr Index kMostSamples = 50'000;

double marginOf(const Band& band, double value) { return std::min(value - band.low, band.high - value); }

double middleOf(const Curves& curves, const Sample& left, const Sample& right) {
  const double time = left.time + (right.time - left.time) / 2;
  return curves.resolution == 1 ? std::floor(time) : time;
}

}  // namespace

std::optional<double> CrossingSearch::find(Curves& curves, const Sample& first, const Sample& last) {
  curves_ = &curves;
  startTime_ = first.time;
  samplesLeft_ = kMostSamples;
  bendsLeft_ = kMostBends;
  return search(first, last, 0);
}

bool CrossingSearch::isPlainlyUnchanged(Curves& curves, const Sample& first, const Sample& last) {
  if (last.hasChanged) return false;
  curves_ = &curves;
  trial_.time = middleOf(curves, first, last);
  curves.take(trial_);
  return !trial_.hasChanged && shapeOf(first, trial_, last, 0) == Shape::Plain;
}

CrossingSearch::Shape CrossingSearch::shapeOf(const Sample& left, const Sample& middle, const Sample& right,
                                              Index depth) const {
  Shape shape = Shape::Plain;
  for (Index i = 0; i < curves_->bands.size(); ++i) {
    const Band& band = curves_->bands[i];
    const double a = left.values[i];
    const double b = middle.values[i];
    const double c = right.values[i];
    if (band.isPhase) {
      if (std::fabs(b - a) + std::fabs(c - b) > kLongestTurn && right.time - left.time > 1) return Shape::Turning;
      continue;
    }
    const double bend = std::fabs(a - 2 * b + c);
    const double rise = std::fabs(c - a);
    const double margin = std::min({marginOf(band, a), marginOf(band, b), marginOf(band, c)});
    if (!(margin < bend + rise / 16) || rise > 4 * bend) continue;
    // A curve that has just crossed starts on its limit, and often leaves it with no slope. The parabola through the
    // samples then hardly dips.
    const double firstSlope = 4 * b - 3 * a - c;
    const bool leavesLimit = depth > 1 && left.time == startTime_ && marginOf(band, a) <= marginOf(band, b) &&
                             marginOf(band, b) <= marginOf(band, c) && std::fabs(firstSlope) < 1e-3 * bend;
    if (!leavesLimit) shape = Shape::Bent;
  }
  return shape;
}

std::optional<double> CrossingSearch::search(const Sample& left, const Sample& right, Index depth) {
  if (samplesLeft_ == 0 && left.time > startTime_) return left.time;
  const double time = middleOf(*curves_, left, right);
  if (right.time - left.time <= curves_->resolution || !(time > left.time && time < right.time))
    return right.hasChanged ? std::optional(narrow(left, right)) : std::nullopt;

  if (depth == middles_.size()) middles_.emplace_back();
  Sample& middle = middles_[depth];
  middle.time = time;
  curves_->take(middle);
  samplesLeft_ -= samplesLeft_ > 0 ? 1 : 0;

  const Shape shape = shapeOf(left, middle, right, depth);
  if (shape == Shape::Plain || (shape == Shape::Bent && bendsLeft_ == 0)) {
    if (middle.hasChanged) return narrow(left, middle);
    return right.hasChanged ? std::optional(narrow(middle, right)) : std::nullopt;
  }
  bendsLeft_ = shape == Shape::Bent ? bendsLeft_ - 1 : kMostBends;
  if (const std::optional<double> found = search(left, middle, depth + 1)) return found;
  return search(middle, right, depth + 1);
}

// Where the first of the curves that have left their bands would do so if it were straight; above 1 when none has.
double CrossingSearch::likeliestShare(double lowWeight, double highWeight) const {
  double earliest = 2;
  for (Index i = 0; i < curves_->bands.size(); ++i) {
    const Band& band = curves_->bands[i];
    const double value = high_.values[i];
    if (!(value <= band.low || value >= band.high)) continue;
    const double limit = value <= band.low ? band.low : band.high;
    const double before = lowWeight * std::fabs(low_.values[i] - limit);
    const double share = before / (before + highWeight * std::fabs(value - limit));
    earliest = std::min(earliest, share);
  }
  return earliest;
}

double CrossingSearch::narrow(const Sample& unchanged, const Sample& changed) {
  low_ = unchanged;
  high_ = changed;
  const auto tryAt = [this](double time) {
    trial_.time = time;
    curves_->take(trial_);
    const bool hasChanged = trial_.hasChanged;
    std::swap(hasChanged ? high_ : low_, trial_);
    return hasChanged;
  };
  const bool isWhole = curves_->resolution == 1;
  double lowWeight = 1;
  double highWeight = 1;
  double leastMove = isWhole ? 1 : curves_->resolution / 2;
  for (Index tries = 1; high_.time - low_.time > curves_->resolution; ++tries) {
    const double width = high_.time - low_.time;
    const double share = likeliestShare(lowWeight, highWeight);
    // Halving now and then bounds the work for any curve.
    double move = share > 1 || (tries > 8 && tries % 2 == 0) ? width / 2 : share * width;
    if (move < leastMove || move > width - leastMove) {
      // Rounding makes a curve flat near its root, so the moves grow until one gets across.
      move = std::clamp(move, std::min(leastMove, width / 2), std::max(width - leastMove, width / 2));
      leastMove *= 8;
    }
    double time = isWhole ? std::min(std::ceil(low_.time + move), high_.time - 1) : low_.time + move;
    if (!(time > low_.time && time < high_.time)) time = low_.time + width / 2;
    if (!(time > low_.time && time < high_.time)) break;
    const bool hasChanged = tryAt(time);
    (hasChanged ? highWeight : lowWeight) = 1;
    // The end that stays counts for less each time, or the other would creep up on the root.
    double& staying = hasChanged ? lowWeight : highWeight;
    staying = staying == 1 ? 0.999999 : staying / 2;
  }
  // Everything outside reads at whole times, so a change at one must be there when it is read.
  if (const double whole = std::floor(high_.time); whole > low_.time && whole < high_.time) tryAt(whole);
  return high_.time;
}

}  // namespace arche
