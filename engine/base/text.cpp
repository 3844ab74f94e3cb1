// fmt gives a float's shortest digits, and the layout around them is JavaScript's. Durations are read as decimal
// digits, never through a float, so that `0.1s` is exact.
#include "engine/base/text.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

namespace arche {
namespace {

struct Unit {
  std::string_view name;
  Time nanoseconds;
};

// Largest first. Both the micro sign and the Greek mu are in use.
constexpr std::array kUnits{Unit{"d", kDay},
                            Unit{"h", kHour},
                            Unit{"min", kMinute},
                            Unit{"s", kSecond},
                            Unit{"ms", kMillisecond},
                            Unit{"us", kMicrosecond},
                            Unit{"\u00b5s", kMicrosecond},
                            Unit{"\u03bcs", kMicrosecond},
                            Unit{"ns", 1}};

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// A number as 0.DIGITS times ten to the `point`.
struct Decimal {
  std::string digits;
  std::int64_t point = 0;
};

// Reads digits, a fraction and an exponent from the front of `text`.
Decimal takeDecimal(std::string_view& text) {
  Decimal number;
  bool inFraction = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (isDigit(c)) {
      number.digits += c;
      number.point += inFraction ? 0 : 1;
    } else if (c == '.' && !inFraction) {
      inFraction = true;
    } else if (c != '_') {
      break;
    }
  }
  if (text.size() > 1 && lowerCase(text.front()) == 'e') {
    int exponent = 0;
    const char* end = text.data() + text.size();
    const auto [next, error] = std::from_chars(text.data() + (text[1] == '+' ? 2 : 1), end, exponent);
    if (error == std::errc{}) {
      number.point += exponent;
      text = std::string_view(next, static_cast<std::size_t>(end - next));
    }
  }
  return number;
}

void dropOuterZeros(Decimal& number) {
  const std::size_t leading = std::min(number.digits.find_first_not_of('0'), number.digits.size());
  number.digits.erase(0, leading);
  number.point -= static_cast<std::int64_t>(leading);
  number.digits.erase(number.digits.find_last_not_of('0') + 1);
}

constexpr auto kNeedsJsonEscape = [] {
  std::array<bool, 256> needs{};
  for (std::size_t c = 0; c < needs.size(); ++c) needs[c] = c < ' ' || c == '"' || c == '\\' || c == '<' || c == 0x7F;
  return needs;
}();

void appendEscape(std::string& out, unsigned char c) {
  constexpr std::string_view kHex = "0123456789abcdef";
  switch (c) {
    case '\n':
      out += "\\n";
      break;
    case '\r':
      out += "\\r";
      break;
    case '\t':
      out += "\\t";
      break;
    default:
      append(out, "\\u00", kHex[c >> 4U], kHex[c & 15U]);
  }
}

// Edits between two names, where case costs nothing and a swap of neighbours costs one.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> twoBack(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  const auto same = [&](std::size_t i, std::size_t j) { return lowerCase(a[i - 1]) == lowerCase(b[j - 1]); };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], twoBack[j - 2] + 1);
    }
    std::swap(twoBack, previous);
    std::swap(previous, row);
  }
  return previous[b.size()];
}

}  // namespace

void appendInteger(std::string& out, std::int64_t value) {
  const fmt::format_int digits(value);
  out.append(digits.data(), digits.size());
}

void appendUnsigned(std::string& out, std::uint64_t value) {
  const fmt::format_int digits(value);
  out.append(digits.data(), digits.size());
}

void appendNumber(std::string& out, double value) {
  if (std::isnan(value)) return append(out, "NaN");
  if (value < 0) out += '-';
  value = std::fabs(value);
  if (std::isinf(value)) return append(out, "Infinity");
  if (value < 1e15 && value == std::floor(value)) return appendInteger(out, static_cast<std::int64_t>(value));

  // Take the shortest digits from fmt, and lay them out as JavaScript does: with an exponent only past 21 digits before
  // the point or 6 zeros after it.
  fmt::memory_buffer buffer;
  fmt::format_to(fmt::appender(buffer), FMT_COMPILE("{}"), value);
  std::string_view shortest(buffer.data(), buffer.size());
  Decimal number = takeDecimal(shortest);
  dropOuterZeros(number);

  const std::string_view digits = number.digits;
  if (number.point > 21 || number.point <= -6) {
    append(out, digits[0], digits.size() > 1 ? "." : "", digits.substr(1), number.point > 0 ? "e+" : "e",
           number.point - 1);
  } else if (number.point <= 0) {
    out.append("0.").append(static_cast<std::size_t>(-number.point), '0').append(digits);
  } else if (const auto whole = static_cast<std::size_t>(number.point); whole >= digits.size()) {
    out.append(digits).append(whole - digits.size(), '0');
  } else {
    append(out, digits.substr(0, whole), '.', digits.substr(whole));
  }
}

void appendJsonNumber(std::string& out, double value) {
  if (std::isfinite(value)) return appendNumber(out, value);
  append(out, '"', value, '"');
}

void appendJsonString(std::string& out, std::string_view text) {
  out += '"';
  // Most text needs no escape, so it is copied in stretches.
  std::size_t copied = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    if (!kNeedsJsonEscape[c]) continue;
    out += text.substr(copied, i - copied);
    c == '"' || c == '\\' ? append(out, '\\', text[i]) : appendEscape(out, c);
    copied = i + 1;
  }
  out += text.substr(copied);
  out += '"';
}

void appendPrintable(std::string& out, std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    // U+0080 to U+009F are control codes too.
    const bool isHighControl = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (isHighControl) ++i;
    const auto c = static_cast<unsigned char>(text[i]);
    if (isHighControl || (c < ' ' && c != '\t') || c == 0x7F) {
      appendEscape(out, c);
    } else {
      out += text[i];
    }
  }
}

void appendTime(std::string& out, Time time) {
  const Time unit = time < kSecond ? kMillisecond : kSecond;
  const bool countsDays = time > kLargestExactInteger;
  if (countsDays) {
    const auto twoDigits = [](Time count) { return concat(count / 10, count % 10); };
    append(out, time / kDay, "d ", twoDigits(time % kDay / kHour), ':', twoDigits(time % kHour / kMinute), ':',
           twoDigits(time % kMinute / kSecond));
  } else {
    appendInteger(out, time / unit);
  }
  // Adding the unit keeps the fraction's leading zeros.
  const fmt::format_int padded(unit + time % unit);
  std::string_view fraction(padded.data() + 1, padded.size() - 1);
  while (fraction.size() > 3 && fraction.back() == '0') fraction.remove_suffix(1);
  append(out, '.', fraction);
  if (!countsDays) out += unit == kSecond ? " s" : " ms";
}

std::string timeText(Time time) {
  std::string out;
  appendTime(out, time);
  return out;
}

std::string durationText(Time duration) {
  if (duration == 0) return "0s";
  const bool countsDays = duration > kLargestExactInteger || duration < -kLargestExactInteger;
  const auto* unit = std::ranges::find_if(
      kUnits, [&](const Unit& u) { return duration % u.nanoseconds == 0 && (countsDays || u.nanoseconds < kDay); });
  return concat(duration / unit->nanoseconds, unit->name);
}

std::optional<Time> durationUnit(std::string_view unit) {
  const auto* found = std::ranges::find(kUnits, unit, &Unit::name);
  return found == kUnits.end() ? std::nullopt : std::optional(found->nanoseconds);
}

Time parseDuration(std::string_view text) {
  const auto refuse = [&](std::string_view why) { return Refusal(concat('`', text, "` ", why)); };
  if (text.starts_with('-')) throw refuse("is negative; a duration here is 0 or more");
  std::string_view rest = text;
  Decimal number = takeDecimal(rest);
  if (number.digits.empty()) throw refuse("is not a duration; write a number and its unit, such as 500ms or 2s");
  const std::string_view written = text.substr(0, text.size() - rest.size());
  dropOuterZeros(number);
  const std::optional<Time> unit = durationUnit(rest);
  if (number.digits.empty() && (unit || rest.empty())) return 0;
  if (rest.empty()) throw refuse(concat("has no unit; write ", written, "s or ", written, "ms"));
  if (!unit && durationUnit(trimmed(rest)))
    throw refuse(concat("has a space before its unit; write ", written, trimmed(rest)));
  if (rest.starts_with(',')) throw refuse(concat("has a decimal comma; write ", written, '.', rest.substr(1)));
  if (!unit) throw refuse("has an unknown unit; the units are ns, us, ms, s, min, h and d");

  // Multiply the digits by the unit in 128 bits, and then move the point, refusing any digit that would be lost.
  constexpr std::string_view kTooLong = "is too long; a duration holds 292 years at most";
  constexpr std::string_view kTooFine = "is not a whole number of nanoseconds";
  if (number.digits.size() > 24) throw refuse(number.point > 19 ? kTooLong : kTooFine);
  __extension__ __int128 value = 0;
  for (const char digit : number.digits) value = value * 10 + (digit - '0');
  value *= *unit;
  std::int64_t exponent = number.point - static_cast<std::int64_t>(number.digits.size());
  for (; exponent < 0; ++exponent, value /= 10) {
    if (value % 10 != 0) throw refuse(kTooFine);
  }
  for (; exponent > 0 && value <= std::numeric_limits<Time>::max(); --exponent) value *= 10;
  if (value > std::numeric_limits<Time>::max()) throw refuse(kTooLong);
  return static_cast<Time>(value);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string listed(std::span<const std::string> names, std::size_t most) {
  std::string out;
  const std::size_t shown = std::min(names.size(), most);
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) out += i + 1 == names.size() ? " and " : ", ";
    out += names[i];
  }
  if (shown < names.size()) append(out, " and ", names.size() - shown, " more");
  return out;
}

std::optional<std::string> nearestName(std::string_view name, std::span<const std::string> candidates) {
  // A name that lacks only its library's.
  const auto whole = std::ranges::find_if(
      candidates, [end = concat('.', name)](const std::string& next) { return next.ends_with(end); });
  if (whole != candidates.end()) return *whole;
  constexpr std::size_t kLongestName = 200;
  if (name.size() > kLongestName) return std::nullopt;
  std::optional<std::string> nearest;
  std::size_t tooFar = std::min<std::size_t>(name.size() / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t lengthGap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (lengthGap >= tooFar || candidate == name) continue;
    if (const std::size_t distance = editDistance(name, candidate); distance < tooFar) {
      tooFar = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  if (const auto nearest = nearestName(name, candidates)) return concat("did you mean `", *nearest, "`?");
  if (candidates.empty()) return "";
  return concat(candidates.size() == 1 ? "there is only " : "there are ", listed(candidates));
}

std::string shortened(std::string text, std::size_t most) {
  if (text.size() <= most) return text;
  // The start of a number would read as another number.
  constexpr std::size_t kLongestNumber = 32;
  std::size_t cut = most;
  const std::size_t before = text.find_last_not_of("0123456789.e+-", cut);
  if (before != std::string::npos && before < cut && cut - before <= kLongestNumber) cut = before + 1;
  while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  text.resize(cut);
  return text + "\u2026";
}

}  // namespace arche
