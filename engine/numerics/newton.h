// Newton's method on a sparse system: an algebraic loop, constraints, or a stage of an implicit method. It works in
// place on the caller's array of values, so that the code which computes the residuals needs nothing copied in or out.
#pragma once

#include <span>
#include <vector>

#include "engine/numerics/sparse_lu.h"

namespace arche {

// Equations over an array of values. The lists hold positions in that array. The matrix may have further rows and
// columns, past the residuals and the unknowns, whose right side is 0.
class NewtonSystem {
 public:
  // Each brings its values up to date with the unknowns. The residuals are computed first.
  virtual void computeResiduals(double* values) const = 0;
  virtual void computeJacobian(double* values) const = 0;

  std::span<const Index> unknowns;
  std::span<const Index> residuals;
  SparsePattern pattern;
  std::span<const Index> entries;    // of the Jacobian, beside `pattern.columns`
  std::span<const Index> exponents;  // arguments of `exp`, which the steps must raise gently
  bool isLinear = false;

 protected:
  ~NewtonSystem() = default;
};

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
  bool solve(const NewtonSystem& system, double* values, const ImplicitStage& stage = {},
             std::span<const double> weights = {});

  // Works out the matrix at `values`, whose residuals are up to date, and factors it.
  bool factor(const NewtonSystem& system, double* values, const ImplicitStage& stage,
              std::span<const double> weights = {});
  SparseLu& factors() { return lu_; }

 private:
  struct Problem {
    const NewtonSystem& system;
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
