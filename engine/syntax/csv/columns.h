// Reads columns of numbers from a CSV file, as spreadsheets save it. What could be read in two ways is refused.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/syntax/body_tree.h"

namespace arche {

struct WrittenNumber {
  double value = 0;
  Span span;
};

namespace csv {

// The columns of these names, or with none the first two. They have one length, which is not 0, and their numbers are
// finite. With no `decimalMark`, the file must show which it has. Throws a SourceError.
std::vector<std::vector<WrittenNumber>> readColumns(const Sources& sources, Index file, std::span<const Name> names,
                                                    std::optional<char> decimalMark);

}  // namespace csv
}  // namespace arche
