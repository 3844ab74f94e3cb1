// The explicit method of Dormand and Prince: order 5, with an estimate of its error and an interpolant of order 4.
#pragma once

#include <vector>

#include "engine/numerics/integrator.h"

namespace arche {

class DormandPrince final : public Integrator {
 public:
  // It leaves the rates at the end worked out.
  StepError attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                    const ErrorScale& scale) override;
  bool interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) override;

  // The fastest rate that the last attempt met, times its length. The method is stable up to about 3.3.
  [[nodiscard]] double stiffness() const { return stiffness_; }
  [[nodiscard]] std::size_t bytes() const { return 2 * slopes_.size() * sizeof(double); }

 private:
  StepError measure(const double* end, const ErrorScale& scale);

  Index count_ = 0;
  double nanoseconds_ = 0;
  double stiffness_ = 0;
  std::vector<double> slopes_;  // of each stage in turn, times the step's length
  std::vector<double> sixth_;   // the states at that stage
  std::vector<double> change_;  // of the states over the step
  std::vector<double> noise_;
};

}  // namespace arche
