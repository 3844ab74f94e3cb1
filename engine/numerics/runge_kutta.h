// Classical RK4, for a step that the model has chosen. Its interpolant is a shorter step from the same start, so a step
// that is split in the middle is as good as any other.
#pragma once

#include <vector>

#include "engine/numerics/integrator.h"

namespace arche {

class RungeKutta final : public Integrator {
 public:
  // It is stable while rate times step is below this, at any angle in the left half-plane.
  static constexpr double kStabilityRadius = 2.6;

  explicit RungeKutta(std::span<const Index> rates);

  // It makes no estimate of its error.
  StepError attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                    const ErrorScale& scale) override;
  bool interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) override;

  // Whether the last attempt, whose `end` now has its rates, has an error large enough to be a sign of instability.
  [[nodiscard]] bool isDoubtful(const double* end, double nanoseconds, std::span<const double> peaks) const;

 private:
  bool hasRatesInRow_ = true;  // and apart from the states
  std::vector<double> sum_;
  std::vector<double> gathered_;
  std::span<const Index> rates_;
};

}  // namespace arche
