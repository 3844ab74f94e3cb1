// Rounding is sampled rather than bounded, since a bound would need a second pass through all the equations' code.
#include "engine/numerics/integrator.h"

#include <limits>

#include "engine/base/random.h"

namespace arche {

void Dynamics::sampleRounding(double* values, double nanoseconds, Index draw, std::span<double> changes) const {
  setTime(values, nanoseconds);
  whole.computeResiduals(values);
  for (Index row = 0; row < whole.residuals.size(); ++row) changes[row] = values[whole.residuals[row]];

  Slot stream = draw;
  for (const Index unknown : whole.unknowns) {
    // A whole number is the state of a switch, and exact.
    const double share = 16 * std::numeric_limits<double>::epsilon() * (random::uniform(stream) - 0.5);
    if (values[unknown] != 1) values[unknown] += values[unknown] * share;
  }
  setTime(values, nanoseconds + (2 + draw) * timeRounding);
  whole.computeResiduals(values);
  for (Index row = 0; row < whole.residuals.size(); ++row) {
    const double change = values[whole.residuals[row]] - changes[row];
    changes[row] = std::isfinite(change) ? change : 0;
  }
}

}  // namespace arche
