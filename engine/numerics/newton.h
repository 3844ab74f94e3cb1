// Newton's method on a network's equations: an algebraic loop, the constraints, or a stage of the implicit method.
#pragma once

#include <span>
#include <vector>

#include "engine/numerics/sparse_lu.h"

namespace arche {

// Runs code that has no loop in it.
void runPlainSteps(const Network& network, std::span<const Step> steps, double* values);

// With this, the first residuals are not the rates but `state - base - length * rate`.
struct ImplicitStage {
  std::span<const double> base;
  double length = 0;
  bool sameMatrix = false;  // as at the last call
};

// It remembers nothing from one solution to the next but a matrix that the caller vouches for.
class Newton {
 public:
  // Starts from the unknowns in `values` and leaves the solution there. What depends on them is not brought up to date.
  bool solve(const Network& network, const EquationSystem& system, double* values, const ImplicitStage& stage = {},
             std::span<const double> weights = {});

  // Works out the matrix at `values`, whose residuals are up to date, and factors it.
  bool factor(const Network& network, const EquationSystem& system, double* values, const ImplicitStage& stage,
              std::span<const double> weights = {});
  SparseLu& factors() { return lu_; }

 private:
  struct Problem {
    const Network& network;
    const EquationSystem& system;
    double* values;
    const ImplicitStage& stage;
  };

  bool evaluate(const Problem& problem);
  void move(const Problem& problem, double fraction);
  [[nodiscard]] double gentleFraction(const Problem& problem) const;
  bool takeDampedStep(const Problem& problem);
  [[nodiscard]] bool isSmall(const Problem& problem, const std::vector<double>& step, double tolerance) const;
  [[nodiscard]] bool isLostInRounding(const Problem& problem) const;
  [[nodiscard]] double sizeOfStep(const std::vector<double>& step) const;

  SparseLu lu_;
  std::vector<double> entries_;
  std::vector<double> residuals_;
  std::vector<double> origin_;
  std::vector<double> step_;
  std::vector<double> nextStep_;
  std::vector<double> exponents_;
};

}  // namespace arche
