// The table behind every series file, archec's and the page's: its columns, when it gets a row, and its CSV.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/run/run.h"

namespace arche {

// One scalar that is recorded.
struct Column {
  NamedProbe source;
  Index type = kNone;  // kNone for a state
  Slot slot = 0;       // as last sampled
  std::string text;    // likewise, as a log would print it
  bool changed = true;
};

class SeriesTable {
 public:
  // With `every` there is a row at each multiple of it, and otherwise at each change.
  SeriesTable(const Program& program, const Names& names, std::span<const NamedProbe> values,
              std::optional<Time> every = {});

  // When to call `sample` next, after the inputs of that time.
  [[nodiscard]] Time nextTime(const Run& run, Time nextInput) const;
  // Reads the columns, and says whether they make a row.
  bool sample(Run& run, bool isLast);
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

 private:
  std::vector<Column> columns_;
  std::optional<Time> every_;
  Time sampled_ = -1;
  Time written_ = -1;
};

// RFC 4180: `t` in seconds, then a cell for each column.
void appendCsvCell(std::string& row, std::string_view text);
void appendCsvHeader(std::string& out, std::span<const Column> columns);
void appendCsvRow(std::string& out, const Program& program, Time time, std::span<const Column> columns);

}  // namespace arche
