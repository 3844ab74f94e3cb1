// Solves an island in a mode where its loops alone do not decide their unknowns. An open switch may tie a coil's
// current to 0: the voltage across it is then whatever keeps that current still, and if the current is not 0, an
// impulse.
#pragma once

#include <span>
#include <vector>

#include "engine/vm/network/evaluator.h"

namespace arche {

// All that it keeps is working memory.
class Impulses {
 public:
  enum class Result : std::uint8_t {
    Calm,    // the states were as the mode needs them, and the other unknowns have their values
    Jumped,  // the states are now so, and the others have the values of a sharp spike that does that
    Contradiction,
    NoSolution,
  };

  // A jump counts if it is more than the tolerance allows, beside a state's size or its peak.
  Result resolve(const Evaluator& evaluator, NetworkPoint& point, std::span<const double> peaks);
  // After a contradiction: adds to the unknowns something that no equation notices, such as the current round a short.
  void moveWhatIsFree(const Island& island, double* values);

 private:
  bool solveWithStatesFixed(const Evaluator& evaluator, NetworkPoint& point);
  bool factor(const Evaluator& evaluator, NetworkPoint& point);
  bool moveStates(const Evaluator& evaluator, NetworkPoint& point, std::span<const double> peaks);

  Newton newton_;
  std::vector<double> states_;
  std::vector<double> side_;
  std::vector<double> solution_;
};

}  // namespace arche
