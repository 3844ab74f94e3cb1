// LU factors of a sparse matrix, made row by row with column pivoting. With more columns than rows, the pivots choose
// which unknowns to solve for, and the others get 0.
#pragma once

#include <span>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// Where a matrix has entries, row by row.
struct SparsePattern {
  Index columnCount = 0;
  std::span<const Index> rowStarts;  // into `columns`, with one more for the end
  std::span<const Index> columns;
  std::span<const Index> rowOrder;  // in which to eliminate the rows, chosen to keep the factors sparse

  [[nodiscard]] Index rowCount() const { return sizeOf(rowOrder); }
};

class SparseLu {
 public:
  // `entries` stand beside `pattern.columns`. A column with a larger weight is the likelier pivot; with no weights, the
  // diagonal is. False when the rows are not independent.
  bool factor(const SparsePattern& pattern, std::span<const double> entries, std::span<const double> weights = {});
  // `rightSide` has a number for each row, and `solution` gets one for each column.
  void solve(std::span<const double> rightSide, std::span<double> solution);
  // About how many multiplications all its calls have taken.
  [[nodiscard]] std::int64_t effort() const { return effort_; }

 private:
  struct Entry {
    Index at = 0;
    double factor = 0;
  };

  struct Row {
    Index source = 0;
    Index pivot = 0;
    double inversePivot = 0;
    Index lowerEnd = 0;
    Index upperEnd = 0;
  };

  void add(Index column, double amount);
  [[nodiscard]] Index choosePivot(Index diagonal, std::span<const double> weights) const;

  std::vector<Row> rows_;
  std::vector<Entry> lower_;  // by earlier row
  std::vector<Entry> upper_;  // by column
  std::vector<Index> rowOfPivot_;
  std::int64_t effort_ = 0;

  // The row being reduced.
  std::vector<double> dense_;
  std::vector<char> isPresent_;
  std::vector<Index> freeColumns_;
  std::vector<Index> pendingRows_;  // a heap
  std::vector<double> forward_;
};

}  // namespace arche
