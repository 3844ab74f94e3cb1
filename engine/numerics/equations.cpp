// What Newton's method and the implicit integrator both need to know about a Jacobian.
#include "engine/numerics/equations.h"

#include <algorithm>
#include <cmath>

namespace arche {

void SparseEquations::gatherJacobian(double* values, std::vector<double>& jacobian) const {
  computeJacobian(values);
  jacobian.resize(entries.size());
  for (Index i = 0; i < entries.size(); ++i) jacobian[i] = std::isfinite(values[entries[i]]) ? values[entries[i]] : 0;
}

double SparseEquations::sizeOfRow(const double* values, std::span<const double> matrix, Index row) const {
  if (row >= residuals.size()) return 0;
  double size = 0;
  for (Index i = pattern.rowStarts[row]; i < pattern.rowStarts[row + 1]; ++i) {
    if (pattern.columns[i] < unknowns.size()) size += std::fabs(matrix[i] * values[unknowns[pattern.columns[i]]]);
  }
  return size;
}

std::vector<double> SparseEquations::uncertaintiesOfRows(const double* values, std::span<const double> matrix) const {
  std::vector<double> uncertainties(pattern.rowCount());
  for (Index row = 0; row < uncertainties.size(); ++row)
    uncertainties[row] = 1e-13 * sizeOfRow(values, matrix, row) + 1e-14;
  return uncertainties;
}

// In a short step a state hardly answers to the other unknowns, as an inductor hardly conducts. A pivot on it would
// add that small answer to larger numbers and lose it, and it may be all that decides a voltage beside an open switch.
Pivoting SparseEquations::weighColumns(std::span<const double> jacobian, Index stateCount, double seconds,
                                       std::vector<double>& weights) const {
  if (unknowns.size() == stateCount) return {};
  weights.assign(pattern.columnCount, 1);
  for (Index row = 0; row < stateCount; ++row) {
    double largest = 0;
    for (Index i = pattern.rowStarts[row]; i < pattern.rowStarts[row + 1]; ++i) {
      if (pattern.columns[i] != row) largest = std::max(largest, std::fabs(jacobian[i]));
    }
    weights[row] = std::clamp(seconds * largest, 1e-100, 1.0);
  }
  return {weights};
}

}  // namespace arche
