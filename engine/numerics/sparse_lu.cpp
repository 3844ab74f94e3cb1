// Each row is spread into a dense array while it is reduced, so the work grows with its entries and not with the size
// of the matrix.
#include "engine/numerics/sparse_lu.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace arche {

void SparseLu::add(Index column, double amount) {
  if (isPresent_[column] != 0) {
    dense_[column] += amount;
    return;
  }
  isPresent_[column] = 1;
  dense_[column] = amount;
  if (rowOfPivot_[column] == kNone) return freeColumns_.push_back(column);
  pendingRows_.push_back(rowOfPivot_[column]);
  std::ranges::push_heap(pendingRows_, std::greater());
}

Index SparseLu::choosePivot(Index diagonal, std::span<const double> weights) const {
  Index best = kNone;
  double largest = 0;
  for (const Index column : freeColumns_) {
    const double size = std::fabs(dense_[column]) * (weights.empty() ? 1 : weights[column]);
    if (size <= largest) continue;
    best = column;
    largest = size;
  }
  // Staying on the diagonal keeps the sparsity that the order of the rows was chosen for.
  constexpr double kGoodEnough = 0.01;
  const bool hasDiagonal = weights.empty() && isPresent_[diagonal] != 0 && best != kNone;
  return hasDiagonal && std::fabs(dense_[diagonal]) >= kGoodEnough * largest ? diagonal : best;
}

bool SparseLu::factor(const SparsePattern& pattern, std::span<const double> entries, std::span<const double> weights) {
  rows_.clear();
  lower_.clear();
  upper_.clear();
  rowOfPivot_.assign(pattern.columnCount, kNone);
  isPresent_.assign(pattern.columnCount, 0);
  dense_.resize(pattern.columnCount);
  for (const Index source : pattern.rowOrder) {
    freeColumns_.clear();
    for (Index i = pattern.rowStarts[source]; i < pattern.rowStarts[source + 1]; ++i)
      add(pattern.columns[i], entries[i]);

    // Subtract the earlier rows whose pivots this one has, first to last, since each may bring in later ones.
    while (!pendingRows_.empty()) {
      std::ranges::pop_heap(pendingRows_, std::greater());
      const Index index = pendingRows_.back();
      pendingRows_.pop_back();
      const Row& earlier = rows_[index];
      const double factor = dense_[earlier.pivot] * earlier.inversePivot;
      isPresent_[earlier.pivot] = 0;
      if (factor == 0) continue;
      lower_.push_back({index, factor});
      const Index upperStart = index == 0 ? 0 : rows_[index - 1].upperEnd;
      effort_ += earlier.upperEnd - upperStart;
      for (Index i = upperStart; i < earlier.upperEnd; ++i) add(upper_[i].at, -factor * upper_[i].factor);
    }

    // What is left gives the pivot and the row of the upper factor.
    const Index pivot = choosePivot(source, weights);
    if (pivot == kNone || !std::isfinite(dense_[pivot]) || !std::isfinite(1 / dense_[pivot])) return false;
    for (const Index column : freeColumns_) {
      isPresent_[column] = 0;
      if (column != pivot && dense_[column] != 0) upper_.push_back({column, dense_[column]});
    }
    rowOfPivot_[pivot] = sizeOf(rows_);
    rows_.push_back({source, pivot, 1 / dense_[pivot], sizeOf(lower_), sizeOf(upper_)});
  }
  return true;
}

void SparseLu::solve(std::span<const double> rightSide, std::span<double> solution) {
  effort_ += sizeOf(rows_) + sizeOf(lower_) + sizeOf(upper_);
  forward_.resize(rows_.size());
  Index next = 0;
  for (Index i = 0; i < rows_.size(); ++i) {
    double sum = rightSide[rows_[i].source];
    for (; next < rows_[i].lowerEnd; ++next) sum -= lower_[next].factor * forward_[lower_[next].at];
    forward_[i] = sum;
  }
  if (solution.size() > rows_.size()) std::ranges::fill(solution, 0);
  for (Index i = sizeOf(rows_); i-- > 0;) {
    double sum = forward_[i];
    for (Index j = i == 0 ? 0 : rows_[i - 1].upperEnd; j < rows_[i].upperEnd; ++j) {
      sum -= upper_[j].factor * solution[upper_[j].at];
    }
    solution[rows_[i].pivot] = sum * rows_[i].inversePivot;
  }
}

}  // namespace arche
