// A value is a weighted sum over the corners of its cell, and the weights are products of one for each axis.
#include "engine/program/table.h"

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

// The slope that a smooth curve has at a point: Fritsch and Butland's, which never overshoots the data.
template <typename ValueAt>
double slopeAt(std::span<const double> axis, Index point, ValueAt valueAt) {
  const auto chord = [&](Index from) { return (valueAt(from + 1) - valueAt(from)) / (axis[from + 1] - axis[from]); };
  if (point == 0) return chord(0);
  if (point + 1 == axis.size()) return chord(point - 1);
  const double before = chord(point - 1);
  const double after = chord(point);
  if (!(before * after > 0)) return 0;
  const double left = axis[point] - axis[point - 1];
  const double right = axis[point + 1] - axis[point];
  return 3 * (left + right) / ((left + 2 * right) / before + (2 * left + right) / after);
}

// What the values and the slopes at the two ends of a cell each add to a place in it.
struct Weights {
  std::array<Index, 2> points{};
  std::array<double, 2> ofValues{};
  std::array<double, 2> ofSlopes{};
};

Weights weightsAt(std::span<const double> axis, TableMethod method, const TablePlace& place) {
  const Index cell = std::min(place.cell, sizeOf(axis));
  const Index first = std::max<Index>(cell, 1) - 1;
  if (method == TableMethod::Step || cell == 0 || cell == axis.size())
    return {{first, first}, {place.derivatives == 0 ? 1.0 : 0.0, 0}};

  const double width = axis[cell] - axis[first];
  const double share = (place.position - axis[first]) / width;
  const auto cubic = [&](std::array<double, 4> factors) {
    for (Index i = 0; i < place.derivatives; ++i)
      factors = {factors[1] / width, 2 * factors[2] / width, 3 * factors[3] / width, 0};
    return factors[0] + share * (factors[1] + share * (factors[2] + share * factors[3]));
  };
  if (method == TableMethod::Linear) return {{first, cell}, {cubic({1, -1, 0, 0}), cubic({0, 1, 0, 0})}};
  return {{first, cell},
          {cubic({1, 0, -3, 2}), cubic({0, 0, 3, -2})},
          {width * cubic({0, 1, -2, 1}), width * cubic({0, 0, -1, 1})}};
}

}  // namespace

Index cellOn(std::span<const double> axis, double position) {
  return static_cast<Index>(std::ranges::upper_bound(axis, position) - axis.begin());
}

double valueOf(const Table& table, const TablePlace& x, const TablePlace& y) {
  const Weights alongX = weightsAt(table.x, table.method, x);
  const Weights alongY = table.y.empty() ? Weights{{}, {1, 0}} : weightsAt(table.y, table.method, y);
  const std::size_t stride = std::max<std::size_t>(table.y.size(), 1);
  double sum = 0;
  for (Index i = 0; i < 2; ++i) {
    for (Index j = 0; j < 2; ++j) {
      const Index row = alongX.points[i];
      const Index column = alongY.points[j];
      const auto down = [&](Index other) { return table.values[other * stride + column]; };
      const auto across = [&](Index other) { return table.values[row * stride + other]; };
      sum += alongX.ofValues[i] * alongY.ofValues[j] * down(row);
      if (const double weight = alongX.ofSlopes[i] * alongY.ofValues[j]; weight != 0)
        sum += weight * slopeAt(table.x, row, down);
      if (const double weight = alongX.ofValues[i] * alongY.ofSlopes[j]; weight != 0)
        sum += weight * slopeAt(table.y, column, across);
    }
  }
  return sum;
}

double lookUp(const Table& table, double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return x + y;
  return valueOf(table, {x, cellOn(table.x, x)}, {y, cellOn(table.y, y)});
}

}  // namespace arche
