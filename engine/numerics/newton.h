// Newton's method on a sparse system: an algebraic loop, constraints, or a backward Euler step.
#pragma once

#include <span>
#include <vector>

#include "engine/numerics/equations.h"

namespace arche {

// From the best to the worst.
enum class Solution : std::uint8_t {
  Single,
  Several,        // some equations repeat others; the unknowns that this leaves free keep their values
  Contradiction,  // some contradict others, and only the rest are met
  NotFound,
};

// With this, the first residuals are not the rates but `state - base - seconds * rate`.
struct BackwardStep {
  std::span<const double> base;
  double seconds = 0;
};

struct NewtonOptions {
  BackwardStep step;
  // With more unknowns than equations, how readily each is solved for.
  std::span<const double> weights;
  bool triesOtherGuesses = true;
};

// It remembers nothing from one solution to the next.
class Newton {
 public:
  // Starts from the unknowns in `values` and leaves the solution there. What depends on them is not brought up to date.
  Solution solve(const SparseEquations& system, double* values, const NewtonOptions& options = {});

  // Works out the matrix at `values`, whose residuals are up to date, and factors it.
  bool factor(const SparseEquations& system, double* values, const NewtonOptions& options);
  // Of the last matrix.
  [[nodiscard]] std::span<const double> matrix() const { return entries_; }
  SparseLu<double>& factors() { return lu_; }

 private:
  struct Problem {
    const SparseEquations& system;
    double* values;
    const NewtonOptions& options;
  };

  Solution solveLinear(const Problem& problem);
  Solution iterate(const Problem& problem);
  Solution finish(const Problem& problem, const std::vector<double>& step);
  bool evaluate(const Problem& problem);
  Pivoting updateMatrix(const Problem& problem);
  void move(const Problem& problem, double fraction);
  [[nodiscard]] double gentleFraction(const Problem& problem) const;
  bool takeDampedStep(const Problem& problem);
  [[nodiscard]] bool isSmall(const Problem& problem, const std::vector<double>& step, double tolerance) const;
  [[nodiscard]] bool isLostInRounding(const Problem& problem) const;
  [[nodiscard]] double sizeOfStep(const std::vector<double>& step) const;

  SparseLu<double> lu_;
  std::vector<double> entries_;
  std::vector<double> weights_;
  std::vector<double> residuals_;
  std::vector<double> guess_;
  std::vector<double> origin_;
  std::vector<double> step_;
  std::vector<double> nextStep_;
  std::vector<double> exponents_;
};

}  // namespace arche
