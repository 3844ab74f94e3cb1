// Thinning keeps the first, lowest, highest and last point of each stretch. A line through those covers the same pixels
// as the whole series, so no spike is lost.
#include "engine/replay/series.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace arche {

void Series::add(Time time, double value) {
  value = asFloat(canonicalSlot(value));
  if (!samples_.empty() && samples_.back().time == time) samples_.pop_back();
  const std::size_t size = samples_.size();
  const auto repeats = [&](std::size_t back) {
    return size >= back && floatSlot(samples_[size - back].value) == floatSlot(value);
  };
  if (stepped_ && repeats(1)) return;
  // A level stretch needs only its two ends.
  if (repeats(1) && repeats(2)) samples_.pop_back();
  samples_.push_back({time, value});
  if (samples_.size() >= mostPoints_) thin();
}

// The grain is a power of two, so that each thinning merges whole stretches of the one before and no peak is lost.
void Series::thin() {
  constexpr std::size_t kPointsPerStretch = 4;
  const std::size_t stretches = mostPoints_ / 2 / kPointsPerStretch;
  const std::uint64_t grain = std::bit_ceil(static_cast<std::uint64_t>(samples_.back().time) / stretches + 1);
  samples_ = extremes(0, samples_.size(), static_cast<Time>(grain));
  thinned_ = true;
}

void Series::dropAfter(Time time) { samples_.resize(countUpTo(time)); }

std::size_t Series::countUpTo(Time time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(samples_, time, {}, &Sample::time) - samples_.begin());
}

Points Series::between(Time from, Time to, Time last, Time grain) const {
  const std::size_t first = std::max<std::size_t>(countUpTo(from), 1) - 1;
  Points points;
  for (const Sample& sample : extremes(first, std::min(countUpTo(to) + 1, countUpTo(last)), grain)) {
    points.add(timeAsNumber(sample.time), sample.value);
  }
  return points;
}

std::vector<Series::Sample> Series::extremes(std::size_t first, std::size_t end, Time grain) const {
  std::vector<Sample> kept;
  while (first < end) {
    const Time stretchEnd = (samples_[first].time / grain + 1) * grain;
    std::size_t lowest = first;
    std::size_t highest = first;
    std::size_t next = first + 1;
    for (; next < end && samples_[next].time < stretchEnd; ++next) {
      const double value = samples_[next].value;
      if (value < samples_[lowest].value || std::isnan(samples_[lowest].value)) lowest = next;
      if (value > samples_[highest].value || std::isnan(samples_[highest].value)) highest = next;
    }
    for (const std::size_t point : std::array{first, std::min(lowest, highest), std::max(lowest, highest), next - 1}) {
      if (kept.empty() || kept.back().time != samples_[point].time) kept.push_back(samples_[point]);
    }
    first = next;
  }
  return kept;
}

}  // namespace arche
