// Picks each pivot for safety first and sparsity second.
#include "engine/compile/network/elimination.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace arche {

Index Elimination::addRow(std::span<const Term> terms) {
  const Index index = sizeOf(rows_);
  Row& row = rows_.emplace_back();
  isPivot_.push_back(false);
  for (const Term& term : terms) {
    row[term.at] = term.factor;
    rowsWithColumn_[term.at].insert(index);
  }
  return index;
}

// Among the coefficients that are large enough to be safe, the column that the fewest rows have.
Index Elimination::chooseColumn(const Row& row, const std::function<bool(Index)>& mayPivot) const {
  constexpr double kLargeEnough = 0.01;
  double largest = 0;
  for (const auto& [column, factor] : row) {
    if (mayPivot(column)) largest = std::max(largest, std::fabs(factor));
  }
  Index best = kNone;
  std::size_t fewest = rows_.size() + 1;
  for (const auto& [column, factor] : row) {
    if (!mayPivot(column) || std::fabs(factor) < kLargeEnough * largest) continue;
    if (const std::size_t count = rowsWithColumn_.at(column).size(); count <= fewest) {
      best = column;
      fewest = count;
    }
  }
  return best;
}

void Elimination::subtract(Index target, const Pivot& pivot) {
  constexpr double kRounding = 1e-14;
  Row& row = rows_[target];
  const double factor = row[pivot.column] / rows_[pivot.row][pivot.column];
  subtractions_.push_back({target, pivot.row, factor});
  for (const auto& [column, amount] : rows_[pivot.row]) {
    const double result = row[column] -= factor * amount;
    if (column != pivot.column && std::fabs(result) > kRounding * std::fabs(factor * amount)) {
      rowsWithColumn_[column].insert(target);
    } else {
      row.erase(column);
      rowsWithColumn_[column].erase(target);
    }
  }
}

void Elimination::eliminate(const std::function<bool(Index)>& mayPivot) {
  std::set<std::pair<std::size_t, Index>> open;
  for (Index row = 0; row < rows_.size(); ++row) {
    if (!isPivot_[row]) open.emplace(rows_[row].size(), row);
  }
  while (!open.empty()) {
    const Index row = open.extract(open.begin()).value().second;
    const Pivot pivot{row, chooseColumn(rows_[row], mayPivot)};
    if (pivot.column == kNone) continue;
    isPivot_[row] = true;
    pivots_.push_back(pivot);
    for (const auto& entry : rows_[row]) rowsWithColumn_[entry.first].erase(row);
    for (const Index target : std::set(rowsWithColumn_[pivot.column])) {
      open.erase({rows_[target].size(), target});
      subtract(target, pivot);
      open.emplace(rows_[target].size(), target);
    }
  }
}

std::vector<Term> Elimination::termsOf(Index row) const {
  std::vector<Term> terms;
  terms.reserve(rows_[row].size());
  for (const auto& [column, factor] : rows_[row]) terms.push_back({column, factor});
  return terms;
}

std::vector<Index> Elimination::ingredientsOf(Index row) const {
  std::vector<double> weights(rows_.size());
  std::vector<double> magnitudes(rows_.size());
  weights[row] = 1;
  for (const auto& step : std::views::reverse(subtractions_)) {
    weights[step.source] -= step.factor * weights[step.target];
    magnitudes[step.source] += std::fabs(step.factor * weights[step.target]);
  }
  std::vector<Index> ingredients;
  for (Index i = 0; i < rows_.size(); ++i) {
    if (std::fabs(weights[i]) > 1e-9 * magnitudes[i]) ingredients.push_back(i);
  }
  return ingredients;
}

}  // namespace arche
