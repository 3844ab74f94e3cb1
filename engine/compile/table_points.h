// The numbers of a table as they are written, in the model or in a file, and the rules that make a Table of them.
#pragma once

#include <vector>

#include "engine/program/table.h"
#include "engine/syntax/csv/columns.h"

namespace arche {

struct TablePoints {
  std::vector<WrittenNumber> x;
  std::vector<WrittenNumber> y;  // empty for a table of one argument
  std::vector<double> values;    // for each x, one for each y
};

// From three columns, whose rows come in any order. Throws a SourceError unless each pair of an x and a y is in one
// row.
TablePoints gridOf(const std::vector<WrittenNumber>& x, const std::vector<WrittenNumber>& y,
                   const std::vector<WrittenNumber>& z);

// Turns a falling axis round. Throws a SourceError at a point that is repeated or out of order.
void fillTable(Table& table, const TablePoints& points);

}  // namespace arche
