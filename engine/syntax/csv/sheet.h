// The rows and cells of a CSV file. They are spans of its text, so that a fault can be shown where it is.
#pragma once

#include <string_view>
#include <vector>

#include "engine/syntax/source.h"

namespace arche::csv {

// Empty ones count too, unless their whole row is empty.
constexpr Index kMostCells = 1U << 23U;

// Without its quotes and the blanks around it.
struct Cell {
  std::string_view text;
  Span span;
};

class Sheet {
 public:
  // Finds the separator, and leaves out empty rows. Throws a SourceError when the text is no CSV.
  Sheet(const Sources& sources, Index file);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] Index rows() const { return sizeOf(rowStarts_) - 1; }
  [[nodiscard]] Index width(Index row) const { return rowStarts_[row + 1] - rowStarts_[row]; }
  // Past the row's end, it is an empty one there.
  [[nodiscard]] Cell cell(Index row, Index column) const;
  // The columns in which the row has something, from the left, and `most` at most.
  [[nodiscard]] std::vector<Index> filledColumns(Index row, std::size_t most) const;
  // Whether the file ends in this row, with no line break.
  [[nodiscard]] bool endsIn(Index row) const;
  [[nodiscard]] Span start() const { return {file_, 0, 0}; }

 private:
  struct Extent {
    Index begin = 0;
    Index end = 0;
  };

  char guessSeparator();
  // Gives where a quote opens that is never rightly closed, or kNone.
  Index split(std::size_t begin, std::size_t end);

  Index file_;
  std::string_view text_;
  char separator_ = ',';
  std::vector<Extent> cells_;
  std::vector<Index> rowStarts_;  // among the cells, with one more for the end
};

}  // namespace arche::csv
