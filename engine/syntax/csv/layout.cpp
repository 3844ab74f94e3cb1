// A row that may be data is always taken for data, so that a fault in it is refused and not passed over as a title.
#include "engine/syntax/csv/layout.h"

#include <algorithm>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/syntax/csv/numerals.h"
#include "engine/syntax/diagnostics.h"

namespace arche::csv {
namespace {

constexpr std::string_view kNameThem = R"(name the columns to read, as in `x: "Time"  y: "Current"`)";

bool startsWithDigit(std::string_view text) {
  const std::size_t first = text.find_first_not_of("+-.,");
  return first != std::string_view::npos && text[first] >= '0' && text[first] <= '9';
}

// A file in Windows-1252 has lost its letters beyond ASCII, so each of those stands for any such letter.
bool spells(std::string_view cell, std::string_view name) {
  while (!cell.empty() && !name.empty()) {
    if (cell.starts_with("\"\"")) cell.remove_prefix(1);
    const char32_t found = takeCharacter(cell).value_or(0);
    const char32_t wanted = takeCharacter(name).value_or(0);
    if (found != wanted && (found != kReplacementCharacter || wanted < 0x80)) return false;
  }
  return cell.empty() && name.empty();
}

class LayoutFinder {
 public:
  explicit LayoutFinder(const Sheet& sheet) : sheet_(sheet) {}

  Layout find(std::span<const Name> names) {
    if (sheet_.rows() == 0) throw SourceError(sheet_.start(), "this file is empty; give it a row for each point");
    layout_.isNamed = !names.empty();
    names.empty() ? findFirstTwo() : findNamed(names);
    layout_.endRow = sheet_.rows();
    while (layout_.endRow > layout_.firstRow + 1 && isNote(layout_.endRow - 1)) --layout_.endRow;
    for (Index row = layout_.firstRow; row < layout_.endRow; ++row) checkWidth(row);
    return layout_;
  }

 private:
  [[nodiscard]] std::string_view textAt(Index row, Index column) const { return sheet_.cell(row, column).text; }

  [[nodiscard]] bool mayBeData(Index row) const {
    const auto isValue = [&](Index column) {
      return isNumeral(textAt(row, column)) || isPlaceholder(textAt(row, column));
    };
    const auto startsAsValue = [&](Index column) { return startsWithDigit(textAt(row, column)); };
    return std::ranges::any_of(layout_.columns, isValue) || std::ranges::all_of(layout_.columns, startsAsValue);
  }

  // Below the data: a row with nothing in their columns, or with one cell of words.
  [[nodiscard]] bool isNote(Index row) const {
    if (std::ranges::all_of(layout_.columns, [&](Index column) { return textAt(row, column).empty(); })) return true;
    const std::vector<Index> filled = sheet_.filledColumns(row, 2);
    const std::string_view text = textAt(row, filled[0]);
    return filled.size() == 1 && !mayBeData(row) && !startsWithDigit(text) && text != "-";
  }

  // The first row that starts with two numbers. Failing that, one that comes near it, so that the fault is shown there.
  [[nodiscard]] Index firstRowOfNumbers() const {
    Index nearest = kNone;
    for (Index row = 0; row < sheet_.rows(); ++row) {
      const std::vector<Index> filled = sheet_.filledColumns(row, 2);
      if (filled.size() < 2) continue;
      if (isNumeral(textAt(row, filled[0])) && isNumeral(textAt(row, filled[1]))) return row;
      if (startsWithDigit(textAt(row, filled[0])) || startsWithDigit(textAt(row, filled[1])))
        nearest = std::min(nearest, row);
    }
    return nearest;
  }

  void findFirstTwo() {
    const Index numbers = firstRowOfNumbers();
    if (numbers == kNone) {
      throw SourceError(sheet_.cell(sheet_.rows() - 1, 0).span,
                        concat("no row of this file starts with two numbers; give it two columns, parted by commas, ",
                               "semicolons or tabs, or ", kNameThem));
    }
    // A column counts when the row above names it, even if all its numbers are missing.
    const bool hasHeader = numbers > 0 && sheet_.filledColumns(numbers - 1, 2).size() == 2;
    std::set<Index> filled;
    for (Index row = hasHeader ? numbers - 1 : numbers; row < sheet_.rows(); ++row) {
      const std::vector<Index> columns = sheet_.filledColumns(row, 2);
      if (columns.size() == 2 || startsWithDigit(textAt(row, columns[0])))
        filled.insert(columns.begin(), columns.end());
    }
    layout_.columns = {*filled.begin(), *std::next(filled.begin())};
    layout_.firstRow = numbers;
    while (layout_.firstRow > 0 && mayBeData(layout_.firstRow - 1)) --layout_.firstRow;

    // The names and the units are the two rows above, unless they are titles.
    bool isFirstNamed = false;
    for (Index row = layout_.firstRow - std::min<Index>(layout_.firstRow, 2); row < layout_.firstRow; ++row) {
      if (sheet_.filledColumns(row, 2).size() < 2) continue;
      headerWidth_ = std::max(headerWidth_, sheet_.width(row));
      isFirstNamed = isFirstNamed || !textAt(row, layout_.columns[0]).empty();
    }
    if (headerWidth_ > 0 && !isFirstNamed) {
      throw SourceError(sheet_.cell(layout_.firstRow, layout_.columns[0]).span,
                        concat("this column has no name, so it may only count the rows; ", kNameThem));
    }
  }

  // Case matters only where it tells two columns apart.
  [[nodiscard]] std::vector<Index> columnsCalled(Index row, const Name& name) const {
    std::vector<Index> exact;
    std::vector<Index> alike;
    for (Index column = 0; column < sheet_.width(row); ++column) {
      if (spells(textAt(row, column), trimmed(name.text))) exact.push_back(column);
      if (equalsIgnoringCase(textAt(row, column), trimmed(name.text))) alike.push_back(column);
    }
    return exact.empty() ? alike : exact;
  }

  [[nodiscard]] Index findHeader(std::span<const Name> names) const {
    Index best = 0;
    std::ptrdiff_t most = 0;
    for (Index row = 0; row < sheet_.rows(); ++row) {
      const std::ptrdiff_t count =
          std::ranges::count_if(names, [&](const Name& name) { return !columnsCalled(row, name).empty(); });
      if (count == std::ssize(names)) return row;
      if (count > most) best = row;
      most = std::max(most, count);
    }
    if (most > 0) return best;
    // No name is right, so the choice is offered from the first row that could be a header.
    while (best + 1 < sheet_.rows() && sheet_.filledColumns(best, 2).size() < 2) ++best;
    return best;
  }

  [[nodiscard]] SourceError noSuchColumn(Index header, const Name& name) const {
    constexpr std::size_t kMostOffered = 1000;
    std::vector<std::string> known;
    for (const Index column : sheet_.filledColumns(header, kMostOffered)) known.emplace_back(textAt(header, column));
    const std::string cure =
        std::ranges::all_of(known, isNumeral) ? "give it a header, or name no columns" : suggestion(name.text, known);
    return {name.span, withCure(concat("the table's file has no column `", name.text, '`'), cure)};
  }

  void findNamed(std::span<const Name> names) {
    const Index header = findHeader(names);
    for (const Name& name : names) {
      const std::vector<Index> columns = columnsCalled(header, name);
      if (columns.empty()) throw noSuchColumn(header, name);
      if (columns.size() > 1) {
        throw SourceError(sheet_.cell(header, columns[1]).span,
                          concat("two columns are called `", name.text, "`; rename one"));
      }
      if (std::ranges::count(layout_.columns, columns[0]) > 0)
        throw SourceError(name.span, "this column is named twice; name another");
      layout_.columns.push_back(columns[0]);
    }
    headerWidth_ = sheet_.width(header);

    // Units and the like may follow the names.
    constexpr Index kMostRowsOfUnits = 3;
    Index row = header + 1;
    if (row == sheet_.rows()) {
      throw SourceError(sheet_.cell(header, layout_.columns[0]).span,
                        "there are no numbers under this header; give the file a row for each point");
    }
    while (row < sheet_.rows() && row <= header + kMostRowsOfUnits && !mayBeData(row)) ++row;
    layout_.firstRow = row < sheet_.rows() && mayBeData(row) ? row : header + 1;
  }

  // A cell too many or too few moves the rest of its row into other columns. Words at the end of a row do not matter.
  void checkWidth(Index row) const {
    const Index width = sheet_.width(row);
    const Index usual = headerWidth_ > 0 ? headerWidth_ : sheet_.width(layout_.firstRow);
    for (Index column = usual; column < width; ++column) {
      if (!startsWithDigit(textAt(row, column))) continue;
      throw SourceError(
          sheet_.cell(row, column).span,
          concat("this row has ", width, " cells, but ", headerWidth_ > 0 ? "the header" : "the first", " has ", usual,
                 "; ", sheet_.separator() == ',' ? "put a number that has a comma in quotes, or " : "",
                 "give every column a name"));
    }
    if (row == layout_.firstRow) return;
    for (Index column = width; column < sheet_.width(row - 1); ++column) {
      if (!isNumeral(textAt(row - 1, column))) continue;
      const std::string_view cure = sheet_.endsIn(row) ? "the file may have been cut short, so export it again"
                                                       : "fill it, or remove it if it is no point of the table";
      throw SourceError(sheet_.cell(row, width).span,
                        concat("this row has ", width, width == 1 ? " cell" : " cells", ", but the one before it has ",
                               sheet_.width(row - 1), "; ", cure));
    }
  }

  const Sheet& sheet_;
  Layout layout_;
  Index headerWidth_ = 0;  // 0 when there is no header
};

}  // namespace

Layout findLayout(const Sheet& sheet, std::span<const Name> names) { return LayoutFinder(sheet).find(names); }

}  // namespace arche::csv
