// RFC 4180, with the separators that spreadsheets use and the blanks that people type.
#include "engine/syntax/csv/sheet.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/csv/numerals.h"
#include "engine/syntax/diagnostics.h"

namespace arche::csv {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// `open` is at the opening quote. Two quotes in a row stand for one.
std::size_t closingQuote(std::string_view text, std::size_t open) {
  std::size_t at = text.find('"', open + 1);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

}  // namespace

Sheet::Sheet(const Sources& sources, Index file) : file_(file), text_(sources.text(file)) {
  // DOS ends a file with Ctrl-Z.
  if (text_.ends_with('\x1A')) text_.remove_suffix(1);

  // Excel takes the separator from a first line such as `sep=;`.
  constexpr std::string_view kHint = "sep=";
  const std::string_view line = text_.substr(0, text_.find('\n'));
  const std::string_view hint = line.substr(line.starts_with('"') ? 1 : 0);
  const bool hasHint = hint.starts_with(kHint) && hint.size() > kHint.size() && hint[kHint.size()] != '"';
  separator_ = hasHint ? hint[kHint.size()] : guessSeparator();
  if (const Index quote = split(hasHint ? line.size() : 0, text_.size()); quote != kNone) {
    throw SourceError({file, quote, quote + 1},
                      "this quote is never closed, so the file may have been cut short; close it, or export the file "
                      "again");
  }
}

// The one that gives the most rows two numbers. Decimal commas also part `0,5;1,5`, so a comma loses a tie.
char Sheet::guessSeparator() {
  constexpr std::size_t kSampleBytes = 1U << 18U;
  char best = ',';
  std::pair<Index, Index> bestScore;
  for (const char candidate : {'\t', ';', ','}) {
    separator_ = candidate;
    split(0, text_.size() <= kSampleBytes ? text_.size() : std::min(text_.rfind('\n', kSampleBytes), kSampleBytes));
    // With no such row, it is the one that parts the most, which makes the best error.
    std::pair<Index, Index> score;
    for (Index row = 0; row < rows(); ++row) {
      Index numbers = 0;
      for (Index column = 0; column < width(row) && numbers < 2; ++column) {
        if (isNumeral(cell(row, column).text)) ++numbers;
      }
      if (numbers == 2) ++score.first;
      if (width(row) > 1) ++score.second;
    }
    if (score.first > 0) score.second = 0;
    if (score <= bestScore) continue;
    best = candidate;
    bestScore = score;
  }
  return best;
}

Index Sheet::split(std::size_t begin, std::size_t end) {
  cells_.clear();
  rowStarts_ = {0};
  const std::string_view text = text_.substr(0, end);
  const std::string_view blanks = separator_ == '\t' ? " " : separator_ == ' ' ? "\t" : " \t";
  const std::array enders{separator_, '\n'};
  const auto skipBlanks = [&](std::size_t from) { return std::min(text.find_first_not_of(blanks, from), end); };
  const auto endOfCell = [&](std::size_t from) {
    return std::min(text.find_first_of(enders.data(), from, enders.size()), end);
  };

  bool isFilled = false;
  for (std::size_t at = begin; at <= end; ++at) {
    // A quote counts only round a whole cell.
    const std::size_t first = skipBlanks(at);
    const bool opens = text.substr(first).starts_with('"');
    const std::size_t close = opens ? closingQuote(text, first) : first;
    if (close == kNowhere) return static_cast<Index>(first);
    at = endOfCell(close);
    const bool isQuoted = opens && skipBlanks(close + 1) == at;
    const std::string_view whole = text.substr(first, at - first);
    if (!isQuoted && whole.find('\n') != kNowhere) return static_cast<Index>(first);

    const std::string_view content = trimmed(isQuoted ? text.substr(first + 1, close - first - 1) : whole);
    const auto start =
        static_cast<Index>(content.empty() ? first : static_cast<std::size_t>(content.data() - text.data()));
    if (cells_.size() == kMostCells) {
      throw SourceError({file_, start, start},
                        concat("a table's file may have ", kMostCells,
                               " cells at most; keep fewer rows, or only the columns that are read"));
    }
    cells_.push_back({start, start + sizeOf(content)});
    isFilled = isFilled || !content.empty();
    if (at < end && text[at] != '\n') continue;
    std::exchange(isFilled, false) ? rowStarts_.push_back(sizeOf(cells_)) : cells_.resize(rowStarts_.back());
  }
  return kNone;
}

Cell Sheet::cell(Index row, Index column) const {
  Extent extent = cells_[rowStarts_[row] + std::min(column, width(row) - 1)];
  if (column >= width(row)) extent.begin = extent.end;
  return {text_.substr(extent.begin, extent.end - extent.begin), {file_, extent.begin, extent.end}};
}

std::vector<Index> Sheet::filledColumns(Index row, std::size_t most) const {
  std::vector<Index> columns;
  for (Index column = 0; column < width(row) && columns.size() < most; ++column) {
    if (!cell(row, column).text.empty()) columns.push_back(column);
  }
  return columns;
}

bool Sheet::endsIn(Index row) const { return text_.find('\n', cell(row, width(row)).span.end) == kNowhere; }

}  // namespace arche::csv
