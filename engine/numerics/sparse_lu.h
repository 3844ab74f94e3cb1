// LU factors of a sparse matrix, made row by row with column pivoting. The matrix may be singular, or have more columns
// than rows: a row that repeats earlier ones is set aside, and a column that is no pivot gets 0 in a solution.
#pragma once

#include <span>
#include <vector>

#include "engine/base/basics.h"
#include "engine/numerics/complex.h"

namespace arche {

// Where a matrix has entries, row by row.
struct SparsePattern {
  Index columnCount = 0;
  std::span<const Index> rowStarts;  // into `columns`, with one more for the end
  std::span<const Index> columns;
  std::span<const Index> rowOrder;  // in which to eliminate the rows, chosen to keep the factors sparse

  [[nodiscard]] Index rowCount() const { return sizeOf(rowOrder); }
};

struct Pivoting {
  std::span<const double> weights;  // a column with a larger one is the likelier pivot; empty when all are alike
  bool prefersDiagonal = true;
};

template <typename Scalar>
class SparseLu {
 public:
  // `entries` stand beside `pattern.columns`. False when a number is not finite.
  bool factor(const SparsePattern& pattern, std::span<const Scalar> entries, const Pivoting& pivoting = {});
  // The same, for new entries in the pattern of the last call. It keeps the pivots while they stay good, which is
  // several times as fast.
  bool refactor(const SparsePattern& pattern, std::span<const Scalar> entries, const Pivoting& pivoting);
  // `rightSide` has a number for each row, and `solution` gets one for each column. Of a real and a complex matrix,
  // this takes the real one alone.
  void solve(std::span<const double> rightSide, std::span<double> solution);
  void solveBoth(std::span<const Scalar> rightSide, std::span<Scalar> solution);

  [[nodiscard]] bool hasDependentRows() const { return dependentCount_ > 0; }
  [[nodiscard]] bool isPivot(Index column) const { return rowOfPivot_[column] != kNone; }
  // Whether the last solution also meets the dependent rows, if each row's right side is uncertain by so much.
  [[nodiscard]] bool meetsDependentRows(std::span<const double> uncertainties) const;
  // A solution for a right side of 0, in which every column that is no pivot takes part.
  void findNullVector(std::span<double> solution);

  // About how many multiplications all its calls have taken.
  [[nodiscard]] std::int64_t effort() const { return effort_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Entry {
    Index at = 0;
    Scalar factor{};
  };

  struct Row {
    Index source = 0;
    Index pivot = 0;  // kNone for a dependent row
    Index lowerEnd = 0;
    Index upperStart = 0;
    Index upperEnd = 0;
    Scalar inversePivot{};
  };

  void add(Index column, Scalar amount);
  Scalar take(Index column);
  [[nodiscard]] Index choosePivot(Index diagonal, const Pivoting& pivoting) const;
  bool keepsPivots(const SparsePattern& pattern, std::span<const Scalar> entries, std::span<const double> weights);
  template <typename Value>
  void substitute(std::span<const Value> rightSide, std::vector<Value>& memory, std::span<Value> solution);
  template <typename Value>
  void substituteBackwards(const Value* forward, std::span<Value> solution) const;

  std::vector<Row> rows_;
  std::vector<Entry> lower_;  // by earlier row
  std::vector<Entry> upper_;  // by column
  std::vector<Index> rowOfPivot_;
  Index dependentCount_ = 0;
  std::int64_t effort_ = 0;

  // The row being reduced. `solveBoth` borrows `dense_`.
  std::vector<Scalar> dense_;
  std::vector<double> largestTerms_;  // that went into each entry; negative where the row has none
  std::vector<Index> freeColumns_;
  std::vector<Index> pendingRows_;  // a heap

  std::vector<double> forward_;  // of the last `solve`
};

extern template class SparseLu<double>;
extern template class SparseLu<RealAndComplex>;

}  // namespace arche
