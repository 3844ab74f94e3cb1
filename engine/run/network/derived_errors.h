// The error of an implicit step in the values that follow from the states. A stiff equation magnifies it: a microvolt
// on a capacitor is a milliampere in a closed switch, though the capacitor's voltage is well within the tolerance.
#pragma once

#include <vector>

#include "engine/numerics/radau.h"
#include "engine/vm/network/evaluator.h"

namespace arche {

class DerivedErrors {
 public:
  struct Attempt {
    const Evaluator& evaluator;
    const Dynamics& dynamics;
    const ErrorScale& scale;
    const NetworkPoint& from;
    double nanoseconds;
  };

  // For the method's last attempt. Gives the largest, as a multiple of what is allowed.
  double measure(const Attempt& attempt, Radau& radau);

  // They are worth measuring for a while after they last mattered.
  [[nodiscard]] bool haveMattered() const { return stepsToGo_ > 0; }
  void restart() { polishing_ = rounding_ = {}; }

 private:
  // A costly second look, which may show that an error is smaller than it seems. One that has not helped is put off,
  // unless the step would be rejected.
  class SecondLook {
   public:
    template <typename Look>
    double improve(double error, Look look);

   private:
    Index stepsPutOff_ = 0;
  };

  void listPlaces(const Island& island);
  [[nodiscard]] double largestError(const Attempt& attempt, Index first, Index end,
                                    const double* rounded = nullptr) const;
  double errorOncePolished(const Attempt& attempt);
  double errorBeyondRounding(const Attempt& attempt);

  Index stepsToGo_ = 0;
  SecondLook polishing_;
  SecondLook rounding_;
  // Of the outputs that are no states, and then of what conditions and delays take from the loops.
  std::vector<Index> places_;
  Index outputCount_ = 0;
  std::vector<double> sizes_;  // beside them: their recent magnitudes
  std::vector<double> values_;
  std::vector<double> moved_;
};

}  // namespace arche
