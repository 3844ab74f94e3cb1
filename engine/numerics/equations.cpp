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

void SparseEquations::measureRows(const double* values, std::span<const double> matrix,
                                  std::vector<double>& sizes) const {
  sizes.assign(pattern.rowCount(), 0);
  for (Index row = 0; row < residuals.size(); ++row) {
    for (Index i = pattern.rowStarts[row]; i < pattern.rowStarts[row + 1]; ++i) {
      if (pattern.columns[i] < unknowns.size())
        sizes[row] += std::fabs(matrix[i] * values[unknowns[pattern.columns[i]]]);
    }
  }
}

std::vector<double> SparseEquations::uncertaintiesOfRows(const double* values, std::span<const double> matrix) const {
  std::vector<double> uncertainties;
  measureRows(values, matrix, uncertainties);
  for (double& uncertainty : uncertainties) uncertainty = 1e-13 * uncertainty + 1e-14;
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
