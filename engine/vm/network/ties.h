// Moves states that are tied to each other, as capacitors round a loop are, when something among them jumps. A jump is
// the limit of a steep ramp, so each state moves by what that ramp adds to its rate: charge, flux and momentum are
// kept.
#pragma once

#include <span>
#include <vector>

#include "engine/vm/network/evaluator.h"

namespace arche {

// A value that a state, or what follows from the states, is to have.
struct Placement {
  Index at = 0;
  double value = 0;
};

class Ties {
 public:
  // The point is as it was before anything jumped.
  Ties(const Evaluator& evaluator, const NetworkPoint& point);

  // Moves the states by the impulses of whatever has jumped since. Gives whether any moved.
  bool follow(NetworkPoint& point);

  // Something else has moved the states, with its own regard for the ties.
  void goOnFrom(const NetworkPoint& point) {
    evaluate(point);
    remember();
  }

  // At the start, whatever has no value written comes from 0.
  void startFromZero() { dependents_.assign(dependents_.size(), 0); }
  // Gives values, and moves what is tied to them along. Nothing else feels an impulse: a mass that is put somewhere is
  // not kicked by its damper.
  void place(NetworkPoint& point, std::span<const Placement> placements);

 private:
  void evaluate(const NetworkPoint& point);
  void remember();
  bool findLinearGaps();
  bool findNonlinearGaps();
  void respond(NetworkPoint& point, const std::vector<bool>& groups = {});
  std::vector<double> missesOf(NetworkPoint& point, std::span<const Placement> wanted, std::span<const double> causes);

  const Evaluator& evaluator_;
  const Island& island_;
  std::vector<double> values_;      // with the outputs
  std::vector<double> dependents_;  // as they were
  std::vector<double> conserved_;   // beside the ties
  std::vector<double> gaps_;        // likewise
};

}  // namespace arche
