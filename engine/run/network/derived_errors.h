// The error of an implicit step in the values that follow from the states. A stiff equation magnifies it: a microvolt
// on a capacitor is a milliampere in a closed switch, though the capacitor's voltage is well within the tolerance.
#pragma once

#include <vector>

#include "engine/numerics/radau.h"
#include "engine/vm/network/evaluator.h"

namespace arche {

class DerivedErrors {
 public:
  // For the method's last attempt. Gives the largest, as a multiple of what is allowed.
  double measure(const Evaluator& evaluator, const Dynamics& dynamics, Radau& radau, const NetworkPoint& from,
                 double nanoseconds);

  // They are worth measuring for a while after they last mattered.
  [[nodiscard]] bool haveMattered() const { return stepsToGo_ > 0; }
  void restart() { stepsFreeOfRounding_ = 0; }

 private:
  Index stepsToGo_ = 0;
  Index stepsFreeOfRounding_ = 0;  // for which it is taken to be too small to matter
  std::vector<Index> places_;      // of the outputs that are no states
  std::vector<double> sizes_;      // beside them: their recent magnitudes
  std::vector<double> values_;
  std::vector<double> moved_;
};

}  // namespace arche
