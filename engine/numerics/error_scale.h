// How large an error each unknown may have in one step. Models mix picocoulombs with megapascals, so each unknown is
// measured against its own recent size, which a swing through 0 does not spoil.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

class ErrorScale {
 public:
  // `unknowns` are positions among the values, the states first. They must outlive it.
  ErrorScale(double tolerance, std::span<const Index> unknowns, Index stateCount, const double* values);

  [[nodiscard]] double allowed(Index unknown, double value) const {
    const double size = std::max(recent_[unknown], std::fabs(value));
    // What has barely moved yet has no size of its own, and following it closely would take steps for nothing.
    return tolerance_ * (size + std::clamp(100 * size, 1e-9, 1e-5));
  }
  // Each state's largest magnitude so far.
  [[nodiscard]] std::span<const double> peaks() const { return peaks_; }

  void notePeaks(const double* values);
  // After a step of so many nanoseconds, which began at `elapsed`.
  void follow(const double* values, double nanoseconds, double elapsed);

 private:
  double tolerance_;
  std::span<const Index> unknowns_;
  std::vector<double> peaks_;
  std::vector<double> recent_;
};

}  // namespace arche
