// Gaussian elimination on sparse rows with constant coefficients. It takes the shortest row first, which keeps the
// rows of a network about as short as they began, and it logs its steps so that they can be applied to right sides.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "engine/program/network.h"

namespace arche {

class Elimination {
 public:
  using Row = std::map<Index, double>;  // by column

  struct Pivot {
    Index row;
    Index column;
  };
  // `factor` times the row `source` was taken from the row `target`.
  struct Subtraction {
    Index target;
    Index source;
    double factor;
  };

  Index addRow(std::span<const Term> terms);
  // Goes on until no row but the pivots' has such a column. It may be called again, with other columns.
  void eliminate(const std::function<bool(Index)>& mayPivot);

  [[nodiscard]] std::vector<Term> termsOf(Index row) const;
  [[nodiscard]] bool isPivot(Index row) const { return isPivot_[row]; }
  [[nodiscard]] const std::vector<Pivot>& pivots() const { return pivots_; }
  [[nodiscard]] const std::vector<Subtraction>& subtractions() const { return subtractions_; }
  // The rows, as they were added, of which this one is now a combination.
  [[nodiscard]] std::vector<Index> ingredientsOf(Index row) const;

 private:
  [[nodiscard]] Index chooseColumn(const Row& row, const std::function<bool(Index)>& mayPivot) const;
  void subtract(Index target, const Pivot& pivot);

  std::vector<Row> rows_;
  std::vector<bool> isPivot_;
  std::map<Index, std::set<Index>> rowsWithColumn_;  // leaving out the pivots' rows
  std::vector<Pivot> pivots_;
  std::vector<Subtraction> subtractions_;
};

}  // namespace arche
