// Runs a network's straight-line code, and presents its equations to Newton's method, which knows nothing of that code.
#pragma once

#include <span>

#include "engine/numerics/newton.h"
#include "engine/program/network.h"

namespace arche {

// Runs code that has no loop in it.
void runPlainSteps(const Network& network, std::span<const Step> steps, double* values);

// Only refers to the tables, so it is made wherever it is needed.
class NetworkEquations final : public NewtonSystem {
 public:
  NetworkEquations(const Network& network, const EquationSystem& system) : network_(network), system_(system) {
    unknowns = system.unknowns;
    residuals = system.residuals;
    pattern = {system.columnCount, system.rowStarts, system.columns, system.rowOrder};
    entries = system.entries;
    exponents = system.exponents;
    isLinear = system.isLinear;
  }

  void computeResiduals(double* values) const override { runPlainSteps(network_, system_.residualCode, values); }
  void computeJacobian(double* values) const override { runPlainSteps(network_, system_.jacobianCode, values); }

 private:
  const Network& network_;
  const EquationSystem& system_;
};

}  // namespace arche
