// Runs an island's straight-line code, and presents its equations to the numerical methods, which know nothing of that
// code. Both only refer to the Program's tables, so they are made wherever they are needed.
#pragma once

#include <algorithm>
#include <span>

#include "engine/numerics/equations.h"
#include "engine/program/program.h"

namespace arche {

class CompiledSteps;

// Fewer are interpreted sooner than their machine code could be found.
constexpr std::size_t kFewestCompiledSteps = 3;

inline std::span<const Step> stepsBeforeSolving(std::span<const Step> steps) {
  return {steps.begin(), std::ranges::find(steps, Formula::Solve, &Step::formula)};
}

// The value of a step whose formula is Table.
double readTable(const Program& program, const Step& step, const double* values);

struct IslandCode {
  const Program& program;
  const Island& island;
  CompiledSteps* compiled = nullptr;  // with none, the code is only interpreted

  // The unknowns of loops are taken as they are.
  void run(std::span<const Step> steps, double* values) const;
  void interpret(std::span<const Step> steps, double* values) const;
};

class CodedEquations final : public SparseEquations {
 public:
  CodedEquations(const IslandCode& code, const EquationSystem& system) : code_(code), system_(system) {
    unknowns = system.unknowns;
    residuals = system.residuals;
    pattern = {system.columnCount, system.rowStarts, system.columns, system.rowOrder};
    entries = system.entries;
    exponents = system.exponents;
    isLinear = system.isLinear;
  }

  void computeResiduals(double* values) const override { code_.run(system_.residualCode, values); }
  void computeJacobian(double* values) const override { code_.run(system_.jacobianCode, values); }

 private:
  IslandCode code_;
  const EquationSystem& system_;
};

}  // namespace arche
