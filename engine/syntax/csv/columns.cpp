// One decimal mark holds for all the cells that are read. A first pass finds it, and a second takes their values.
#include "engine/syntax/csv/columns.h"

#include <algorithm>
#include <cmath>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/syntax/csv/layout.h"
#include "engine/syntax/csv/numerals.h"
#include "engine/syntax/diagnostics.h"

namespace arche::csv {
namespace {

std::string_view nameOfMark(char mark) { return mark == '.' ? "point" : "comma"; }

std::string quotedCell(std::string_view text) {
  constexpr std::size_t kLongestQuoted = 40;
  return text.size() <= kLongestQuoted ? concat('`', text, '`') : "this";
}

// For a number that a spreadsheet shows in another format.
std::optional<std::string_view> cureForFormat(std::string_view text) {
  if (text.find_first_of("0123456789") == std::string_view::npos) return std::nullopt;
  if (text.ends_with('%')) return "format the column as plain numbers, such as 0.5 or 50";
  if (text.ends_with('-') || text.starts_with('(')) return "write a negative number with its minus sign first";
  if (text.find("\uFFFD") != std::string_view::npos) return "write a plain number, and save the file as UTF-8";
  const bool isTime = text.find_first_not_of("0123456789:-/.,TZ ") == std::string_view::npos &&
                      text.find_first_of(":-/", 1) != std::string_view::npos;
  if (isTime) return "write a time as a number of seconds";
  return std::nullopt;
}

class ColumnReader {
 public:
  ColumnReader(const Sources& sources, Index file, std::span<const Name> names, std::optional<char> mark)
      : sources_(sources),
        sheet_(sources, file),
        layout_(findLayout(sheet_, names)),
        mark_(mark),
        allowsGroups_(mark.has_value()) {}

  std::vector<std::vector<WrittenNumber>> read() {
    if (layout_.endRow - layout_.firstRow > limits::kValueSlots) {
      throw SourceError(sheet_.cell(layout_.firstRow + limits::kValueSlots, 0).span,
                        concat("a table may have ", limits::kValueSlots, " points at most; keep fewer rows"));
    }
    for (Index row = layout_.firstRow; row < layout_.endRow; ++row) {
      for (const Index column : layout_.columns) learnFrom(row, sheet_.cell(row, column));
    }
    std::vector<std::vector<WrittenNumber>> columns;
    for (const Index column : layout_.columns) {
      std::vector<WrittenNumber>& numbers = columns.emplace_back();
      for (Index row = layout_.firstRow; row < layout_.endRow; ++row)
        numbers.push_back(numberIn(sheet_.cell(row, column)));
      checkEnd(column);
    }
    return columns;
  }

 private:
  void learnFrom(Index row, const Cell& cell) {
    const std::optional<Numeral> withPoint = readNumeral(cell.text, '.');
    const std::optional<Numeral> withComma = readNumeral(cell.text, ',');
    if (!withPoint && !withComma) throw noNumber(row, cell);
    if (withPoint && withComma) return;
    const char mark = withPoint ? '.' : ',';
    if (!mark_) {
      mark_ = mark;
      witness_ = cell;
    }
    if (mark != *mark_) throw otherMark(cell, mark);
    allowsGroups_ = allowsGroups_ || (withPoint ? withPoint : withComma)->isGroupedByOtherMark;
  }

  // `1,234` is taken for a thousand only beside a number such as `1,234.5`, since it may be a slip among decimal
  // points.
  [[nodiscard]] WrittenNumber numberIn(const Cell& cell) const {
    const Numeral numeral = *readNumeral(cell.text, mark_.value_or('.'));
    // Where commas part the cells, a point is a decimal point unless the file shows otherwise.
    const bool isMarkKnown = mark_ || sheet_.separator() == ',';
    if ((numeral.hasMark && !isMarkKnown) || (numeral.isGroupedByOtherMark && !allowsGroups_)) {
      throw SourceError(cell.span, concat(quotedCell(cell.text), " is ", readNumeral(cell.text, '.')->value,
                                          " if the decimal mark is a point, and ", readNumeral(cell.text, ',')->value,
                                          R"( if it is a comma; add `decimal: "."` or `decimal: ","` to the table)"));
    }
    if (std::isinf(numeral.value)) throw SourceError(cell.span, "this number is too large for a float64");
    return {numeral.value, cell.span};
  }

  // A file that is cut inside its last number still reads. It shows only when all the others have more decimals.
  void checkEnd(Index column) const {
    const Index last = layout_.endRow - 1;
    if (column + 1 != sheet_.width(last) || !sheet_.endsIn(last)) return;
    const auto numeralAt = [&](Index row) { return *readNumeral(sheet_.cell(row, column).text, mark_.value_or('.')); };
    const Numeral final = numeralAt(last);
    const std::size_t usual = numeralAt(layout_.firstRow).decimals;
    constexpr Index kFewestToCompare = 3;
    bool isShort = last - layout_.firstRow >= kFewestToCompare && final.decimals < usual;
    for (Index row = layout_.firstRow; isShort && row < last; ++row) isShort = numeralAt(row).decimals == usual;
    if (!isShort && (!final.hasMark || final.decimals > 0)) return;
    throw SourceError(sheet_.cell(last, column).span,
                      "the file ends in this number, which lacks decimals, so it may have been cut short; export it "
                      "again, or end it with a line break if it is whole");
  }

  [[nodiscard]] SourceError otherMark(const Cell& cell, char mark) const {
    const std::string problem = concat(quotedCell(cell.text), " is a number only with a decimal ", nameOfMark(mark));
    if (!witness_)
      return {cell.span, concat(problem, ", but the table says `decimal: \"", *mark_, "\"`; change one of them")};
    const Index line = sources_.place(witness_->span.file, witness_->span.begin).line;
    return {cell.span, concat(problem, ", and ", quotedCell(witness_->text), " on line ", line, " only with a decimal ",
                              nameOfMark(*mark_), "; write all alike")};
  }

  [[nodiscard]] SourceError noNumber(Index row, const Cell& cell) const {
    const bool isLast = row + 1 == layout_.endRow && row > layout_.firstRow;
    if (cell.text.empty()) {
      std::string_view cure =
          isLast ? "fill it in, or remove the row if it is a total" : "fill it in, or remove the row";
      if (isLast && sheet_.endsIn(row)) cure = "fill it in, or remove the row if it is a total or was cut short";
      return {cell.span, concat("a number is missing here; ", cure)};
    }
    std::string_view cure = "write a plain number, or remove the row";
    if (isLast) cure = "write a plain number, or remove the row if it is a total or a note";
    if (row == layout_.firstRow && !layout_.isNamed)
      cure = R"(write a plain number, or name the columns to read, as in `x: "Time"  y: "Current"`)";
    return {cell.span, concat(quotedCell(cell.text), " is not a number; ", cureForFormat(cell.text).value_or(cure))};
  }

  const Sources& sources_;
  Sheet sheet_;
  Layout layout_;
  std::optional<char> mark_;
  std::optional<Cell> witness_;  // the first cell that showed the mark
  bool allowsGroups_;
};

}  // namespace

std::vector<std::vector<WrittenNumber>> readColumns(const Sources& sources, Index file, std::span<const Name> names,
                                                    std::optional<char> decimalMark) {
  return ColumnReader(sources, file, names, decimalMark).read();
}

}  // namespace arche::csv
