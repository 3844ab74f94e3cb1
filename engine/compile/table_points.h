// The numbers of a table as they are written, in the model or in a file, and the rules that make a Table of them.
#pragma once

#include <vector>

#include "engine/program/table.h"
#include "engine/syntax/source.h"

namespace arche {

struct WrittenNumber {
  double value = 0;
  Span span;
};

struct TablePoints {
  std::vector<WrittenNumber> x;
  std::vector<WrittenNumber> y;  // empty for a table of one argument
  std::vector<double> values;    // for each x, one for each y
};

// Turns a falling axis round. Throws a SourceError at a point that is repeated or out of order.
void fillTable(Table& table, const TablePoints& points);

}  // namespace arche
