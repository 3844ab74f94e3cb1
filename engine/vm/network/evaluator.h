// Works out an island's values at one moment, with its conditions as they are held. The compiler uses it for the start,
// and the solver for every step. It keeps nothing, so it is made wherever it is needed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/numerics/integrator.h"
#include "engine/numerics/newton.h"
#include "engine/vm/network/history.h"
#include "engine/vm/network/steps.h"

namespace arche {

struct NetworkFailure {
  Index part = kNone;
  std::string text;
};

// Working memory, which islands share. Nothing in it bears on a later result.
struct EvaluatorMemory {
  CompiledSteps* compiled = nullptr;
  Newton newton;
  // Why the last call that failed did.
  const EquationSystem* unsolved = nullptr;
  const CheckedValue* notFinite = nullptr;
};

class Evaluator {
 public:
  // With no histories, the delayed values stay as they are.
  Evaluator(const Program& of, const Island& which, EvaluatorMemory& memory, std::span<const History> histories = {})
      : program(of), island(which), memory_(memory), histories_(histories) {}

  const Program& program;
  const Island& island;

  [[nodiscard]] IslandCode code() const { return {program, island, memory_.compiled}; }
  [[nodiscard]] const EquationSystem& systemAt(const NetworkPoint& point) const {
    return point.slides ? island.sliding : island.whole;
  }
  [[nodiscard]] Newton& newton() const { return memory_.newton; }

  [[nodiscard]] bool inputsDiffer(const NetworkPoint& point, const Slot* data) const;
  // Takes the inputs from a run's data.
  void loadInputs(NetworkPoint& point, const Slot* data) const;
  // Sets `time`, the actuators' outputs and the delayed values for an offset from the point's time.
  void setTime(const NetworkPoint& point, double offset, double* values) const;
  void setTime(NetworkPoint& point) const { setTime(point, point.time.fraction, point.values.data()); }

  void computeHeld(double* values) const { code().run(island.heldCode, values); }
  Solution computeRates(double* values) const { return solveAlong(island.rateCode, values); }
  // All but the outputs. Unlike the functions below, it leaves the states alone, wherever they are.
  Solution computeAll(double* values) const;
  // Puts the states on their constraints, solves the loops, and works out everything but the outputs.
  Solution complete(double* values, std::span<const double> constraintWeights = {}) const;
  // The same where the rates are known, and there are no loops or constraints.
  bool completeAfterRates(double* values) const;
  // The same where an implicit method has given the loops' unknowns.
  bool completeWithoutSolving(NetworkPoint& point) const;
  // Leaves more values than a step keeps.
  void computeOutputs(std::vector<double>& values) const;

  // For a caller whose own solving has failed.
  void blame(const EquationSystem& system) const;
  [[nodiscard]] NetworkFailure failure() const;
  [[nodiscard]] std::string listParts(std::span<const Index> parts) const;

 private:
  Solution solveAlong(const Steps& steps, double* values) const;
  bool project(double* values, std::span<const double> weights) const;
  bool areFinite(const double* values, Index first, Index end) const;

  EvaluatorMemory& memory_;
  std::span<const History> histories_;
};

// An island as an integrator sees it, for a step from one point.
class IslandDynamics final : public Dynamics {
 public:
  IslandDynamics(const Evaluator& evaluator, const NetworkPoint& from);

  void setTime(double* values, double nanoseconds) const override {
    if (evaluator_.island.variesInTime) evaluator_.setTime(from_, from_.time.fraction + nanoseconds, values);
  }
  bool computeRates(double* values) const override { return evaluator_.computeRates(values) == Solution::Single; }

 private:
  const Evaluator& evaluator_;
  const NetworkPoint& from_;
  CodedEquations equations_;
};

}  // namespace arche
