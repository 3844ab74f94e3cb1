// Equations as the numerical methods see them. They work in place on the caller's array of values, so that the code
// which computes the residuals needs nothing copied in or out.
#pragma once

#include <span>
#include <vector>

#include "engine/numerics/sparse_lu.h"

namespace arche {

// The lists hold positions in the array. The matrix may have further rows and columns, past the residuals and the
// unknowns, whose right side is 0.
class SparseEquations {
 public:
  // Each brings its values up to date with the unknowns. The residuals are computed first.
  virtual void computeResiduals(double* values) const = 0;
  virtual void computeJacobian(double* values) const = 0;

  // The slope of a square root at 0 is no use as a guide, so a slope that is not finite counts as 0.
  void gatherJacobian(double* values, std::vector<double>& jacobian) const;
  // How far from 0 rounding alone may leave a row's residual, as a multiple of the rounding of one number.
  [[nodiscard]] double sizeOfRow(const double* values, std::span<const double> matrix, Index row) const;
  // Whether the factors' last solution meets the rows that they set aside.
  template <typename Scalar>
  bool areConsistent(const double* values, std::span<const double> matrix, const SparseLu<Scalar>& factors) const {
    return !factors.hasDependentRows() || factors.meetsDependentRows(uncertaintiesOfRows(values, matrix));
  }
  // The pivoting for an implicit step, in which the first unknowns are states and the first residuals their rates.
  Pivoting weighColumns(std::span<const double> jacobian, Index stateCount, double seconds,
                        std::vector<double>& weights) const;

  std::span<const Index> unknowns;
  std::span<const Index> residuals;
  SparsePattern pattern;
  std::span<const Index> entries;    // of the Jacobian, beside `pattern.columns`
  std::span<const Index> exponents;  // arguments of `exp`, which Newton's steps must raise gently
  bool isLinear = false;

 protected:
  ~SparseEquations() = default;

 private:
  std::vector<double> uncertaintiesOfRows(const double* values, std::span<const double> matrix) const;
};

}  // namespace arche
