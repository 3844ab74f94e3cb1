// A function of one or two numbers that is given by points. Bodies and equations both take its values from here.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

enum class TableMethod : std::uint8_t { Linear, Step, Smooth };

struct Table {
  std::string name;
  TableMethod method = TableMethod::Linear;
  // The points of each axis, rising. A table of one argument has none on `y`.
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> values;  // for each x, one for each y

  [[nodiscard]] Index argumentCount() const { return y.empty() ? 1 : 2; }
  [[nodiscard]] std::span<const double> axis(Index which) const { return which == 0 ? x : y; }
};

// An axis is cut into cells at its points. Cell 0 lies before the first point, and each point belongs to the cell that
// it begins.
Index cellOn(std::span<const double> axis, double position);

// Where a table is read along one axis. The position may lie a little outside the cell, whose formula then goes on.
struct TablePlace {
  double position = 0;
  Index cell = 0;
  Index derivatives = 0;  // how often the value is differentiated along this axis
};

double valueOf(const Table& table, const TablePlace& x, const TablePlace& y);
double lookUp(const Table& table, double x, double y);

}  // namespace arche
