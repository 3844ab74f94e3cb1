// Works out a network's values at one moment. The compiler uses it for the start, and the solver for every step.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/numerics/newton.h"
#include "engine/program/program.h"
#include "engine/vm/actuator.h"

namespace arche {

// A network at one time.
struct NetworkPoint {
  Time time = 0;
  std::vector<double> values;
  std::vector<Drive> drives;  // beside the inputs
};

// All that it keeps is working memory. Functions that give a bool give false when the equations have no solution or a
// value is not finite; `failure` then says which.
class Evaluator {
 public:
  struct Failure {
    Index part = kNone;
    std::string text;
  };

  explicit Evaluator(const Program& program) : program_(&program), network_(&program.network) {}

  [[nodiscard]] bool inputsDiffer(const NetworkPoint& point, const Slot* data) const;
  // Takes the inputs from a run's data. Call `settle` next.
  void loadInputs(NetworkPoint& point, const Slot* data) const;
  // The same, and moves the states as a sudden change does: charge and momentum are kept.
  void changeInputs(NetworkPoint& point, const Slot* data);
  // Sets `time` and the actuators' outputs for a moment that is `offset` nanoseconds after the point's.
  void setTime(NetworkPoint& point, double offset) const;

  bool computeRates(NetworkPoint& point) { return run(network_->rateCode, point.values.data()); }
  // Puts the states on their constraints and works out everything but the outputs. The conditions stay as they are
  // held.
  bool complete(NetworkPoint& point, std::span<const double> constraintWeights = {});
  // The same, changing the held conditions until they agree with the values, if they can.
  bool settle(NetworkPoint& point, std::span<const double> constraintWeights = {});
  // Leaves the point with more values than a step keeps.
  void computeOutputs(NetworkPoint& point);

  // One stage of the implicit method, for the states and the loops' unknowns together.
  bool solveStage(double* values, const ImplicitStage& stage);
  // Those of the matrix that was last solved with.
  SparseLu& factors() { return newton_.factors(); }

  // An estimate of the largest eigenvalue's magnitude, in 1/s. It is rough when it is far from `nearly`.
  double fastestRate(NetworkPoint& point, double nearly);

  // For a caller whose own method has failed.
  void giveUp() { unsolved_ = &network_->whole; }
  [[nodiscard]] Failure failure() const;

 private:
  bool run(const Steps& steps, double* values);
  double powerIteration(double* values, double nearly);

  struct KnownRate {
    std::vector<double> entries;
    double nearly = 0;
    double rate = 0;
  };

  const Program* program_;
  const Network* network_;
  Newton newton_;
  const EquationSystem* unsolved_ = nullptr;
  Index notFinite_ = kNone;
  std::vector<KnownRate> knownRates_;
  std::vector<double> entries_;
  std::vector<double> direction_;
  std::vector<double> solution_;
};

}  // namespace arche
