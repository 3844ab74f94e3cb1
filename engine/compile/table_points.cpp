// Points are never sorted: one that is out of order is more likely a slip, or a sweep up and back, than a meaning.
#include "engine/compile/table_points.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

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
