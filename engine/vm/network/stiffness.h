// How fast an island's fastest motion is, which decides whether an explicit method can be stable.
#pragma once

#include <vector>

#include "engine/vm/network/evaluator.h"

namespace arche {

// It remembers only results that it would find again.
class Stiffness {
 public:
  // An estimate of the largest eigenvalue's magnitude, in 1/s. It is rough when it is far from `nearly`.
  double fastestRate(const Evaluator& evaluator, double* values, double nearly);

 private:
  struct KnownRate {
    std::vector<double> entries;
    double nearly = 0;
    double rate = 0;
  };

  double powerIteration(const Evaluator& evaluator, double* values, double nearly);

  std::vector<KnownRate> knownRates_;
  std::vector<double> entries_;
  std::vector<double> direction_;
  std::vector<double> solution_;
};

}  // namespace arche
