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
  const auto at = static_cast<double>(time);
  value = asFloat(canonicalSlot(value));
  if (!points_.times.empty() && points_.times.back() == at) points_.resize(points_.times.size() - 1);
  const std::size_t size = points_.times.size();
  const auto repeats = [&](std::size_t back) {
    return size >= back && floatSlot(points_.values[size - back]) == floatSlot(value);
  };
  if (stepped_ && repeats(1)) return;
  // A level stretch needs only its two ends.
  if (repeats(1) && repeats(2)) points_.resize(size - 1);
  points_.add(at, value);
  if (points_.times.size() >= mostPoints_) thin();
}

// The grain is a power of two, so that each thinning merges whole stretches of the one before and no peak is lost.
void Series::thin() {
  constexpr std::size_t kPointsPerStretch = 4;
  const std::size_t stretches = mostPoints_ / 2 / kPointsPerStretch;
  const std::uint64_t grain = std::bit_ceil(static_cast<std::uint64_t>(points_.times.back()) / stretches + 1);
  points_ = extremes(0, points_.times.size(), static_cast<Time>(grain));
  thinned_ = true;
}

void Series::dropAfter(Time time) { points_.resize(countUpTo(time)); }

std::size_t Series::countUpTo(Time time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(points_.times, static_cast<double>(time)) -
                                  points_.times.begin());
}

Points Series::between(Time from, Time to, Time last, Time grain) const {
  const std::size_t first = std::max<std::size_t>(countUpTo(from), 1) - 1;
  return extremes(first, std::min(countUpTo(to) + 1, countUpTo(last)), grain);
}

Points Series::extremes(std::size_t first, std::size_t end, Time grain) const {
  const auto& [times, values] = points_;
  Points kept;
  while (first < end) {
    const Time stretchEnd = (static_cast<Time>(times[first]) / grain + 1) * grain;
    std::size_t lowest = first;
    std::size_t highest = first;
    std::size_t next = first + 1;
    for (; next < end && times[next] < static_cast<double>(stretchEnd); ++next) {
      if (values[next] < values[lowest] || std::isnan(values[lowest])) lowest = next;
      if (values[next] > values[highest] || std::isnan(values[highest])) highest = next;
    }
    for (const std::size_t point : std::array{first, std::min(lowest, highest), std::max(lowest, highest), next - 1}) {
      if (kept.times.empty() || kept.times.back() != times[point]) kept.add(times[point], values[point]);
    }
    first = next;
  }
  return kept;
}

}  // namespace arche
