// What the methods of integration share. Times are nanoseconds since the start of the step, and rates are per second.
#pragma once

#include <span>
#include <vector>

#include "engine/numerics/equations.h"
#include "engine/numerics/error_scale.h"

namespace arche {

constexpr double kSecondsPerNanosecond = 1e-9;

// States that have rates, and further unknowns that have equations. The states are the first values of the array.
class Dynamics {
 public:
  Dynamics(const SparseEquations& equations, Index states) : whole(equations), stateCount(states) {}

  virtual void setTime(double* values, double nanoseconds) const = 0;
  // Solves for the further unknowns on the way. False when they have no single solution.
  virtual bool computeRates(double* values) const = 0;

  // How much the residuals at `values` change when the unknowns and the time move by a few roundings. No method can
  // make an error smaller than that. It spoils the values; each `draw` gives another sample.
  void sampleRounding(double* values, double nanoseconds, Index draw, std::span<double> changes) const;

  const SparseEquations& whole;  // its first residuals are the rates
  Index stateCount;
  double timeRounding = 0;  // of `time` as a float

 protected:
  ~Dynamics() = default;
};

struct StepError {
  double ratio = 0;     // to what is allowed; infinite when the step could not be made
  Index worst = kNone;  // the unknown that has it
};

// A method that gives a step together with its interpolant.
class Integrator {
 public:
  // `start` has its rates worked out. `end` comes as a copy of it, and gets the unknowns at the end of the step.
  virtual StepError attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                            const ErrorScale& scale) = 0;
  // Sets the unknowns in a copy of `start` to those at a time within the last attempt.
  virtual bool interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) = 0;

 protected:
  ~Integrator() = default;
};

}  // namespace arche
