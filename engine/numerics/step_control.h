// Says how much longer than the last step the next should be, from the errors of the steps so far.
#pragma once

#include <cmath>

namespace arche {

class StepControl {
 public:
  struct Outcome {
    double length = 0;
    double error = 0;  // as a multiple of what is allowed
    bool isImplicit = false;
    bool isRetry = false;
  };

  double growthAfter(const Outcome& outcome);
  // The steps so far are no guide to those that follow.
  void restart() { *this = {}; }

 private:
  double afterRejection(const Outcome& outcome, double growth);
  double underCeiling(double length);

  double lastLength_ = 0;  // of the last step that was accepted, or 0
  double lastError_ = 0;
  double ceiling_ = HUGE_VAL;
  double rise_ = 0;  // of the ceiling at the next step, as a share of it
};

}  // namespace arche
