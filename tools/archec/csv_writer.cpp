// Series as CSV (RFC 4180): `t` in seconds, then a column for each value.
#include "engine/program/text.h"
#include "tools/archec/series.h"

namespace arche {
namespace {

// A spreadsheet would run text that starts like a formula; after an apostrophe it stays text.
void appendCell(std::string& row, std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool looksLikeFormula = start.find_first_of("=+-@") == 0 || text.starts_with('\t') || text.starts_with('\r');
  const bool needsQuotes = text.find_first_of("\",;\t\r\n") != std::string_view::npos;
  append(row, needsQuotes ? "\"" : "", looksLikeFormula ? "'" : "");
  for (const char c : text) row.append(c == '"' ? 2 : 1, c);
  if (needsQuotes) row += '"';
}

// Exactly, which a float could not be for a long run.
void appendSeconds(std::string& row, Time time) {
  appendInteger(row, time / kSecond);
  if (time % kSecond == 0) return;
  const std::string padded = concat(kSecond + time % kSecond);
  append(row, '.', std::string_view(padded).substr(1, padded.find_last_not_of('0')));
}

class CsvWriter : public SeriesWriter {
 public:
  CsvWriter(const std::string& path, const Program& program, const std::vector<Column>& columns)
      : SeriesWriter(path), program_(program) {
    std::string header = "t";
    for (const Column& column : columns) {
      header += ',';
      appendCell(header, column.source.name);
    }
    file().write(header + '\n');
  }

  void writeRow(Time time, const std::vector<Column>& columns) override {
    row_.clear();
    appendSeconds(row_, time);
    for (const Column& column : columns) {
      row_ += ',';
      const bool isText = column.type == kNone || program_.types[column.type].kind == TypeKind::String;
      isText ? appendCell(row_, column.text) : append(row_, column.text);
    }
    row_ += '\n';
    file().write(row_);
  }

 private:
  const Program& program_;
  std::string row_;
};

}  // namespace

std::unique_ptr<SeriesWriter> openCsv(const std::string& path, const Program& program,
                                      const std::vector<Column>& columns) {
  return std::make_unique<CsvWriter>(path, program, columns);
}

}  // namespace arche
