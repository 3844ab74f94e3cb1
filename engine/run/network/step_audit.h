// Estimates how far a written step has taken an island from the true answer. Now and then it repeats a step in two
// halves. Only when those errors could add up to something does it carry a second solution along, which shows whether
// they do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/run/network/stepper.h"

namespace arche {

class StepAudit {
 public:
  struct Finding {
    Index state = kNone;
    double error = 0;  // as a share of the state's peak
    Time betterStep = 0;
  };

  // For each step of RK4, before the stepper finishes it. It finds something once at most.
  std::optional<Finding> follow(const Evaluator& evaluator, Stepper& stepper, const NetworkPoint& from,
                                const NetworkPoint& to) {
    ++steps_;
    return steps_ < nextAudit_ ? std::nullopt : audit(evaluator, stepper, from, to);
  }
  // A sudden change may set off something fast.
  void restart();

 private:
  std::optional<Finding> audit(const Evaluator& evaluator, Stepper& stepper, const NetworkPoint& from,
                               const NetworkPoint& to);
  bool stepInHalves(const Evaluator& evaluator, Stepper& stepper, const NetworkPoint& from, const NetworkPoint& to);
  [[nodiscard]] Finding largestError(std::span<const double> peaks, const NetworkPoint& to) const;
  void weigh(double error);

  std::int64_t steps_ = 0;
  std::int64_t lastAudit_ = 0;
  std::int64_t nextAudit_ = 0;
  double errorSum_ = 0;  // of single steps, as if nothing damped them
  double sumOfConcern_ = 1e-4;

  // The second solution, less the first.
  std::vector<double> deviations_;
  bool isCarried_ = false;
  std::int64_t spellStart_ = 0;
  std::int64_t spellEnd_ = 0;
  double largestBefore_ = 0;
  double largest_ = 0;
};

}  // namespace arche
