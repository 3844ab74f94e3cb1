// The form is checked here, since `strtod` would also take hexadecimal, `inf`, or only the start of a text.
#include "engine/syntax/csv/numerals.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

namespace arche::csv {
namespace {

class NumeralReader {
 public:
  explicit NumeralReader(std::string_view text) : rest_(text) {}

  std::optional<Numeral> read(char mark) {
    Numeral numeral;
    takeSign();
    const bool startsWithZero = rest_.starts_with('0');
    const std::size_t whole = takeDigits();
    if (whole >= 1 && whole <= kGroup && !startsWithZero) {
      const std::string_view other = mark == '.' ? "," : ".";
      numeral.isGroupedByOtherMark = rest_.starts_with(other);
      if (!takeGroups(other)) return std::nullopt;
    }
    numeral.hasMark = accept({&mark, 1});
    if (numeral.hasMark) {
      plain_ += '.';
      numeral.decimals = takeDigits();
    }
    if (whole + numeral.decimals == 0) return std::nullopt;
    // No one writes an exponent after thousands, so `1,234E+05` has a decimal comma.
    if (!numeral.isGroupedByOtherMark && (accept("e") || accept("E"))) {
      plain_ += 'e';
      takeSign();
      if (takeDigits() == 0) return std::nullopt;
    }
    if (!rest_.empty()) return std::nullopt;
    numeral.value = std::strtod(plain_.c_str(), nullptr);
    return numeral;
  }

 private:
  static constexpr std::size_t kGroup = 3;

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void takeSign() {
    if (accept("-") || accept("\u2212")) {
      plain_ += '-';
    } else {
      accept("+");
    }
  }

  std::size_t takeDigits() {
    const std::size_t count = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    plain_ += rest_.substr(0, count);
    rest_.remove_prefix(count);
    return count;
  }

  // Says whether any that there are have three digits each.
  bool takeGroups(std::string_view otherMark) {
    for (const std::string_view between : std::to_array<std::string_view>({otherMark, " ", "'", "\u2019", "\u2009"})) {
      if (!rest_.starts_with(between)) continue;
      while (accept(between)) {
        if (takeDigits() != kGroup) return false;
      }
      break;
    }
    return true;
  }

  std::string_view rest_;
  std::string plain_;
};

}  // namespace

std::optional<Numeral> readNumeral(std::string_view text, char mark) { return NumeralReader(text).read(mark); }

bool isNumeral(std::string_view text) { return readNumeral(text, '.') || readNumeral(text, ','); }

bool isPlaceholder(std::string_view text) {
  constexpr auto kWords = std::to_array<std::string_view>({"n/a", "na", "nan", "null", "none", "inf", "-inf", "#n/a"});
  // `nA` is a unit.
  if (text == "nA") return false;
  const bool isFormulaError = text.starts_with('#') && (text.ends_with('!') || text.ends_with('?'));
  return isFormulaError ||
         std::ranges::any_of(kWords, [&](std::string_view word) { return equalsIgnoringCase(text, word); });
}

bool equalsIgnoringCase(std::string_view left, std::string_view right) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(left, right, {}, lower, lower);
}

}  // namespace arche::csv
