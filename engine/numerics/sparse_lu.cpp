// Each row is spread into a dense array while it is reduced, so the work grows with its entries and not with the size
// of the matrix. Entries that come out as 0 keep their places, so that the same places serve for the next matrix.
#include "engine/numerics/sparse_lu.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace arche {
namespace {

// What is left of terms that cancel is rounding.
constexpr double kCancelled = 1e-14;

}  // namespace

template <typename Scalar>
void SparseLu<Scalar>::add(Index column, Scalar amount) {
  const bool isNew = largestTerms_[column] < 0;
  dense_[column] = isNew ? amount : dense_[column] + amount;
  largestTerms_[column] = std::max(isNew ? 0 : largestTerms_[column], magnitudeOf(amount));
  if (!isNew) return;
  if (rowOfPivot_[column] == kNone) return freeColumns_.push_back(column);
  pendingRows_.push_back(rowOfPivot_[column]);
  std::ranges::push_heap(pendingRows_, std::greater());
}

template <typename Scalar>
Scalar SparseLu<Scalar>::take(Index column) {
  const double largestTerm = std::exchange(largestTerms_[column], -1);
  return magnitudeOf(dense_[column]) < kCancelled * largestTerm ? Scalar{} : dense_[column];
}

template <typename Scalar>
Index SparseLu<Scalar>::choosePivot(Index diagonal, const Pivoting& pivoting) const {
  Index best = kNone;
  double largest = 0;
  double onDiagonal = 0;
  for (const Index column : freeColumns_) {
    const double size = magnitudeOf(dense_[column]) * (pivoting.weights.empty() ? 1 : pivoting.weights[column]);
    if (column == diagonal) onDiagonal = size;
    if (size <= largest) continue;
    best = column;
    largest = size;
  }
  // Staying on the diagonal keeps the sparsity that the order of the rows was chosen for.
  constexpr double kGoodEnough = 0.01;
  return pivoting.prefersDiagonal && onDiagonal > 0 && onDiagonal >= kGoodEnough * largest ? diagonal : best;
}

template <typename Scalar>
bool SparseLu<Scalar>::factor(const SparsePattern& pattern, std::span<const Scalar> entries, const Pivoting& pivoting) {
  rows_.clear();
  lower_.clear();
  upper_.clear();
  dependentCount_ = 0;
  rowOfPivot_.assign(pattern.columnCount, kNone);
  largestTerms_.resize(pattern.columnCount, -1);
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
      const Scalar factor = take(earlier.pivot) * earlier.inversePivot;
      lower_.push_back({index, factor});
      effort_ += 3 * (earlier.upperEnd - earlier.upperStart);
      for (Index i = earlier.upperStart; i < earlier.upperEnd; ++i) add(upper_[i].at, -factor * upper_[i].factor);
    }

    // What is left gives the pivot and the row of the upper factor.
    for (const Index column : freeColumns_) dense_[column] = take(column);
    Row row{source, choosePivot(source, pivoting), sizeOf(lower_), sizeOf(upper_), sizeOf(upper_)};
    if (row.pivot == kNone) {
      ++dependentCount_;
    } else {
      row.inversePivot = inverseOf(dense_[row.pivot]);
      if (!std::isfinite(magnitudeOf(dense_[row.pivot]) + magnitudeOf(row.inversePivot))) return false;
      for (const Index column : freeColumns_) {
        if (column != row.pivot) upper_.push_back({column, dense_[column]});
      }
      row.upperEnd = sizeOf(upper_);
      rowOfPivot_[row.pivot] = sizeOf(rows_);
    }
    rows_.push_back(row);
  }
  return true;
}

template <typename Scalar>
bool SparseLu<Scalar>::keepsPivots(const SparsePattern& pattern, std::span<const Scalar> entries,
                                   std::span<const double> weights) {
  constexpr double kStillGood = 1e-3;
  std::ranges::fill(dense_, Scalar{});
  Scalar* const dense = dense_.data();
  Entry* const upper = upper_.data();
  Entry* lower = lower_.data();
  for (Row& row : rows_) {
    for (Index i = pattern.rowStarts[row.source]; i < pattern.rowStarts[row.source + 1]; ++i)
      dense[pattern.columns[i]] = entries[i];
    double largestTerm = 0;
    for (; lower != lower_.data() + row.lowerEnd; ++lower) {
      const Row& earlier = rows_[lower->at];
      const Scalar factor = lower->factor = std::exchange(dense[earlier.pivot], {}) * earlier.inversePivot;
      largestTerm = std::max(largestTerm, magnitudeOf(dense[row.pivot]));
      effort_ += earlier.upperEnd - earlier.upperStart;
      for (Index i = earlier.upperStart; i < earlier.upperEnd; ++i)
        dense[upper[i].at] = dense[upper[i].at] - factor * upper[i].factor;
    }
    double largest = 0;
    for (Index i = row.upperStart; i < row.upperEnd; ++i) {
      upper[i].factor = std::exchange(dense[upper[i].at], {});
      largest = std::max(largest, magnitudeOf(upper[i].factor) * (weights.empty() ? 1 : weights[upper[i].at]));
    }
    const Scalar pivot = std::exchange(dense[row.pivot], {});
    const double size = magnitudeOf(pivot);
    row.inversePivot = inverseOf(pivot);
    const bool isGood = size * (weights.empty() ? 1 : weights[row.pivot]) >= kStillGood * largest &&
                        size > kCancelled * largestTerm && std::isfinite(size + magnitudeOf(row.inversePivot));
    if (!isGood) return false;
  }
  return true;
}

template <typename Scalar>
bool SparseLu<Scalar>::refactor(const SparsePattern& pattern, std::span<const Scalar> entries,
                                const Pivoting& pivoting) {
  const bool hasPivots = rows_.size() == pattern.rowCount() && dependentCount_ == 0;
  return (hasPivots && keepsPivots(pattern, entries, pivoting.weights)) || factor(pattern, entries, pivoting);
}

template <typename Scalar>
template <typename Value>
void SparseLu<Scalar>::substituteBackwards(const Value* forward, std::span<Value> solution) const {
  const Entry* const upper = upper_.data();
  for (Index i = sizeOf(rows_); i-- > 0;) {
    const Row& row = rows_[i];
    if (row.pivot == kNone) continue;
    Value sum = forward[i];
    for (Index j = row.upperStart; j < row.upperEnd; ++j) sum = sum - upper[j].factor * solution[upper[j].at];
    solution[row.pivot] = row.inversePivot * sum;
  }
}

template <typename Scalar>
template <typename Value>
void SparseLu<Scalar>::substitute(std::span<const Value> rightSide, std::vector<Value>& memory,
                                  std::span<Value> solution) {
  effort_ += sizeOf(rows_) + sizeOf(lower_) + sizeOf(upper_);
  if (memory.size() < rows_.size()) memory.resize(rows_.size());
  Value* const forward = memory.data();
  const Entry* const lower = lower_.data();
  Index next = 0;
  for (Index i = 0; i < rows_.size(); ++i) {
    Value sum = rightSide[rows_[i].source];
    for (; next < rows_[i].lowerEnd; ++next) sum = sum - lower[next].factor * forward[lower[next].at];
    forward[i] = sum;
  }
  if (solution.size() + dependentCount_ > rows_.size()) std::ranges::fill(solution, Value{});
  substituteBackwards(forward, solution);
}

template <typename Scalar>
void SparseLu<Scalar>::solve(std::span<const double> rightSide, std::span<double> solution) {
  substitute(rightSide, forward_, solution);
}

template <typename Scalar>
void SparseLu<Scalar>::solveBoth(std::span<const Scalar> rightSide, std::span<Scalar> solution) {
  substitute(rightSide, dense_, solution);
}

template <typename Scalar>
bool SparseLu<Scalar>::meetsDependentRows(std::span<const double> uncertainties) const {
  std::vector<double> gathered(rows_.size());
  Index next = 0;
  for (Index i = 0; i < rows_.size(); ++i) {
    gathered[i] = uncertainties[rows_[i].source];
    for (; next < rows_[i].lowerEnd; ++next)
      gathered[i] += magnitudeOf(lower_[next].factor) * gathered[lower_[next].at];
    if (rows_[i].pivot == kNone && !(magnitudeOf(forward_[i]) <= gathered[i])) return false;
  }
  return true;
}

template <typename Scalar>
void SparseLu<Scalar>::findNullVector(std::span<double> solution) {
  forward_.assign(rows_.size(), 0);
  // The sizes differ, so that two free columns do not hide each other.
  for (Index column = 0; column < solution.size(); ++column) solution[column] = 1 + 1 / (2.7 + column);
  substituteBackwards(forward_.data(), solution);
}

template <typename Scalar>
std::size_t SparseLu<Scalar>::bytes() const {
  return (lower_.size() + upper_.size()) * sizeof(Entry) + rows_.size() * (sizeof(Row) + 4 * sizeof(Scalar));
}

template class SparseLu<double>;
template class SparseLu<RealAndComplex>;

}  // namespace arche
