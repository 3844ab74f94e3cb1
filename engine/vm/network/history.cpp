// A step never runs across a break, so the solver sees a delayed edge as sharp as it was.
#include "engine/vm/network/history.h"

#include <algorithm>

namespace arche {

History::History(Time delay, double firstValue)
    : delay_(delay), lastValue_(firstValue), largest_(std::fabs(firstValue)), pieces_{{.factors = {firstValue}}} {}

void History::record(const FineTime& start, double nanoseconds, const Samples& samples, Index roughness) {
  // Newton's forward differences, turned into powers.
  Samples differences = samples;
  for (Index order = 1; order < kSamples; ++order) {
    for (Index i = kSamples - 1; i >= order; --i) differences[i] -= differences[i - 1];
  }
  const auto [value, first, second, third, fourth] = differences;
  const Samples factors{value, 4 * (first - second / 2 + third / 3 - fourth / 4),
                        16 * (second / 2 - third / 2 + 11 * fourth / 24), 64 * (third / 6 - fourth / 4),
                        256 * fourth / 24};

  // A jump stays a jump however often it goes round.
  largest_ = std::max(largest_, std::fabs(value));
  if (std::fabs(value - lastValue_) > 1e-7 * largest_) roughness = kSwitched;
  lastValue_ = samples.back();
  if (roughness > 0) breaks_.push_back(forgotten_ + pieces_.size());
  pieces_.push_back({{start.whole + delay_, start.fraction}, nanoseconds, factors, roughness});
}

double History::read(const FineTime& time, Index derivatives) const {
  const auto end = breaks_.empty() ? pieces_.end() : pieces_.begin() + static_cast<Index>(breaks_.front() - forgotten_);
  const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_.begin() + 1, end, time, {}, &Piece::start));
  const double share = piece.start.nanosecondsTo(time) / piece.nanoseconds;
  double sum = 0;
  for (Index power = kSamples; power-- > derivatives;) {
    double factor = piece.factors[power];
    for (Index i = 0; i < derivatives; ++i) factor *= (power - i) * (kSecond / piece.nanoseconds);
    sum = sum * share + factor;
  }
  return sum;
}

std::optional<FineTime> History::nextBreak() const {
  return breaks_.empty() ? std::nullopt : std::optional(pieces_[breaks_.front() - forgotten_].start);
}

Index History::pass(const FineTime& time) {
  Index roughness = 0;
  while (pieces_.size() > 1 && pieces_[1].start <= time) {
    pieces_.pop_front();
    ++forgotten_;
    if (breaks_.empty() || breaks_.front() != forgotten_) continue;
    breaks_.pop_front();
    roughness = std::max(roughness, pieces_.front().roughness);
  }
  return roughness;
}

}  // namespace arche
