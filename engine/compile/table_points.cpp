// The points of an axis are never sorted: one that is out of order is more likely a slip, or a sweep up and back, than
// a meaning.
#include "engine/compile/table_points.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"

namespace arche {
namespace {

// Gives the points in rising order, and says whether they were falling.
bool readAxis(const std::vector<WrittenNumber>& written, std::string_view name, std::vector<double>& axis) {
  // Most steps decide, so that a slip at either end is blamed on its own point.
  std::ptrdiff_t rises = 0;
  for (std::size_t i = 1; i < written.size(); ++i) {
    if (written[i].value != written[i - 1].value) rises += written[i].value > written[i - 1].value ? 1 : -1;
  }
  const bool falls = rises < 0;
  for (const auto& [value, span] : written) {
    if (!axis.empty() && value == axis.back()) {
      throw SourceError(span, concat(name, " has the point ", value, " twice in a row; remove one, or for a jump move ",
                                     "one a little or write `method: step`"));
    }
    if (!axis.empty() && (value < axis.back()) != falls) {
      throw SourceError(span, concat(value, " comes after ", axis.back(), ", but the points of ", name,
                                     falls ? " fall" : " rise", "; put them in order"));
    }
    if (!axis.empty() && std::isinf(value - axis.back()))
      throw SourceError(span, "this point is too far from the one before it; use a larger unit");
    axis.push_back(value);
  }
  if (falls) std::ranges::reverse(axis);
  return falls;
}

std::vector<WrittenNumber> distinctPoints(std::vector<WrittenNumber> numbers) {
  std::ranges::stable_sort(numbers, {}, &WrittenNumber::value);
  numbers.erase(std::ranges::unique(numbers, {}, &WrittenNumber::value).begin(), numbers.end());
  return numbers;
}

}  // namespace

TablePoints gridOf(const std::vector<WrittenNumber>& x, const std::vector<WrittenNumber>& y,
                   const std::vector<WrittenNumber>& z) {
  const auto pairAt = [&](Index row) { return std::pair(x[row].value, y[row].value); };
  std::vector<Index> rows(x.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, pairAt);
  if (const auto twice = std::ranges::adjacent_find(rows, {}, pairAt); twice != rows.end()) {
    throw SourceError(x[twice[1]].span, concat("an earlier row also has x = ", x[*twice].value,
                                               " and y = ", y[*twice].value, "; keep one"));
  }

  TablePoints points{distinctPoints(x), distinctPoints(y)};
  for (const WrittenNumber& across : points.x) {
    for (const WrittenNumber& down : points.y) {
      const std::size_t next = points.values.size();
      if (next == rows.size() || pairAt(rows[next]) != std::pair(across.value, down.value)) {
        throw SourceError(across.span, concat("no row has x = ", across.value, " and y = ", down.value,
                                              "; a table of two dimensions needs a row for every pair"));
      }
      points.values.push_back(z[rows[next]].value);
    }
  }
  return points;
}

void fillTable(Table& table, const TablePoints& points) {
  const bool xFalls = readAxis(points.x, "x", table.x);
  const bool yFalls = readAxis(points.y, "y", table.y);
  const std::size_t rows = table.x.size();
  const std::size_t columns = std::max<std::size_t>(table.y.size(), 1);
  table.values.reserve(points.values.size());
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j)
      table.values.push_back(points.values[(xFalls ? rows - 1 - i : i) * columns + (yFalls ? columns - 1 - j : j)]);
  }
}

}  // namespace arche
