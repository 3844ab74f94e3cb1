// Finds the data in a sheet, among its titles, headers, units and notes.
#pragma once

#include <span>
#include <vector>

#include "engine/syntax/body_tree.h"
#include "engine/syntax/csv/sheet.h"

namespace arche::csv {

struct Layout {
  std::vector<Index> columns;
  Index firstRow = 0;
  Index endRow = 0;  // there is at least one row
  bool isNamed = false;
};

// The columns of these names; with none, the first two. Throws a SourceError unless it is plain which they are. The
// cells in them are yet to be checked.
Layout findLayout(const Sheet& sheet, std::span<const Name> names);

}  // namespace arche::csv
