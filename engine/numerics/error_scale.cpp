// A size is forgotten a little at each step, and faster when steps are a good share of all the time so far. So a value
// that dies away over many decades of time keeps its digits, and one that dies at once is not followed down to nothing.
#include "engine/numerics/error_scale.h"

namespace arche {

ErrorScale::ErrorScale(double tolerance, std::span<const Index> unknowns, Index stateCount, const double* values)
    : tolerance_(tolerance), unknowns_(unknowns), peaks_(stateCount), recent_(unknowns.size()) {
  notePeaks(values);
  std::ranges::copy(peaks_, recent_.begin());
}

void ErrorScale::notePeaks(const double* values) {
  double* const peaks = peaks_.data();
  const Index count = sizeOf(peaks_);
  for (Index i = 0; i < count; ++i) {
    const double size = std::fabs(values[i]);
    peaks[i] = peaks[i] < size ? size : peaks[i];
  }
}

void ErrorScale::follow(const double* values, double nanoseconds, double elapsed) {
  notePeaks(values);
  const double kept = 0.98 * (elapsed + 1) / (elapsed + nanoseconds + 1);
  for (Index i = 0; i < peaks_.size(); ++i)
    recent_[i] = std::max({kept * recent_[i], std::fabs(values[i]), 1e-9 * peaks_[i]});
  // The other unknowns may spike far beyond their usual size, for moments too short to read.
  if (nanoseconds < 1) return;
  for (Index i = sizeOf(peaks_); i < recent_.size(); ++i)
    recent_[i] = std::max(0.9 * recent_[i], std::fabs(values[unknowns_[i]]));
}

}  // namespace arche
