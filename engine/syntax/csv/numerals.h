// Numbers as spreadsheets write them. `1,234` is two different ones, so a text is read under a given decimal mark.
#pragma once

#include <optional>
#include <string_view>

namespace arche::csv {

struct Numeral {
  double value = 0;  // infinite when it is too large
  bool hasMark = false;
  bool isGroupedByOtherMark = false;  // its thousands are parted by the mark that is not the decimal one
  std::size_t decimals = 0;
};

// `mark` is `.` or `,`. Thousands may be parted by the other, by spaces or by apostrophes.
std::optional<Numeral> readNumeral(std::string_view text, char mark);
// Under either mark.
bool isNumeral(std::string_view text);
// What stands where a number is missing, such as `NaN` or `#N/A`.
bool isPlaceholder(std::string_view text);
// In ASCII.
bool equalsIgnoringCase(std::string_view left, std::string_view right);

}  // namespace arche::csv
