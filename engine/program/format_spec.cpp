// A spec is parsed each time that it is used, which keeps it plain text in the Program. fmt gives the digits; signs,
// grouping and padding follow Python's rules, which are not fmt's.
#include "engine/program/format_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/program/values.h"

namespace arche {
namespace {

constexpr int kWidest = 10'000;
constexpr std::string_view kFloatStyles = "eEfFgG%";

// [[fill]align][sign][z][#][0][width][grouping][.precision][style]. A letter that is left out is 0.
struct Spec {
  std::string_view fill;
  char align = 0;
  char sign = 0;
  bool dropsZeroSign = false;
  bool isAlternate = false;
  bool padsWithZeros = false;
  int width = 0;
  char grouping = 0;
  int precision = -1;
  char style = 0;
};

bool isOneOf(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

char takeOneOf(std::string_view& text, std::string_view letters) {
  if (text.empty() || !isOneOf(text[0], letters)) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

// -1 when there is none.
int takeCount(std::string_view& text) {
  unsigned count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || count > kWidest) return -1;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<int>(count);
}

std::optional<Spec> parseSpec(std::string_view text) {
  Spec spec;
  std::string_view afterFill = text;
  if (!text.empty()) takeCharacter(afterFill);
  if (!afterFill.empty() && isOneOf(afterFill[0], "<>=^")) {
    spec.fill = text.substr(0, text.size() - afterFill.size());
    text = afterFill;
  }
  spec.align = takeOneOf(text, "<>=^");
  spec.sign = takeOneOf(text, "+- ");
  spec.dropsZeroSign = takeOneOf(text, "z") != 0;
  spec.isAlternate = takeOneOf(text, "#") != 0;
  spec.padsWithZeros = takeOneOf(text, "0") != 0 && spec.fill.empty();
  if (spec.fill.empty()) spec.fill = spec.padsWithZeros ? "0" : " ";
  spec.width = std::max(0, takeCount(text));
  spec.grouping = takeOneOf(text, ",_");
  if (takeOneOf(text, ".") != 0) {
    spec.precision = takeCount(text);
    if (spec.precision < 0) return std::nullopt;
  }
  spec.style = takeOneOf(text, "bcdeEfFgGnosxX%");
  return text.empty() ? std::optional(spec) : std::nullopt;
}

std::string padded(const Spec& spec, char align, std::string_view front, std::string_view rest) {
  const std::size_t length = countCharacters(front) + countCharacters(rest);
  const std::size_t missing = std::max<std::size_t>(spec.width, length) - length;
  const auto filling = [&](std::size_t count) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text += spec.fill;
    return text;
  };
  if (align == '=') return concat(front, filling(missing), rest);
  std::size_t before = align == '>' ? missing : 0;
  if (align == '^') before = missing / 2;
  return concat(filling(before), front, rest, filling(missing - before));
}

std::string formatText(const Spec& spec, std::string_view text) {
  std::string_view dropped = text;
  for (int i = 0; !dropped.empty() && i != spec.precision; ++i) takeCharacter(dropped);
  return padded(spec, spec.align == 0 ? '<' : spec.align, "", text.substr(0, text.size() - dropped.size()));
}

// With no style, Python turns to an exponent one digit sooner than `g` does, and keeps a digit after the point.
std::string generalDigits(const Spec& spec, double magnitude) {
  const int precision = spec.precision < 0 ? 6 : std::max(1, spec.precision);
  const std::string scientific = fmt::format("{:.{}e}", magnitude, precision - 1);
  const std::size_t mark = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(mark + 1));
  const bool isFixed = exponent >= -4 && exponent < precision - (spec.style == 0 ? 1 : 0);
  std::string digits =
      isFixed ? fmt::format("{:.{}f}", magnitude, precision - 1 - exponent) : scientific.substr(0, mark);
  if (digits.find('.') == std::string::npos) digits += '.';
  if (!spec.isAlternate) {
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.back() == '.') digits.pop_back();
    if (isFixed && spec.style == 0 && digits.find('.') == std::string::npos) digits += ".0";
  }
  return isFixed ? digits : digits + scientific.substr(mark);
}

std::string floatDigits(const Spec& spec, double magnitude) {
  if (spec.style == 0 && spec.precision < 0) return concat(magnitude);
  if (spec.style == '%') magnitude *= 100;
  const int precision = spec.precision < 0 ? 6 : spec.precision;
  std::string digits;
  if (!std::isfinite(magnitude)) {
    digits = std::isnan(magnitude) ? "nan" : "inf";
  } else if (isOneOf(spec.style, "eEfF%")) {
    const bool isScientific = isOneOf(spec.style, "eE");
    digits = isScientific ? fmt::format("{:.{}e}", magnitude, precision) : fmt::format("{:.{}f}", magnitude, precision);
    if (spec.isAlternate && precision == 0) digits.insert(isScientific ? 1 : digits.size(), ".");
  } else {
    digits = generalDigits(spec, magnitude);
  }
  return spec.style == '%' ? digits + '%' : digits;
}

int baseOf(char style) {
  if (style == 'b') return 2;
  if (style == 'o') return 8;
  return isOneOf(style, "xX") ? 16 : 10;
}

std::string integerDigits(const Spec& spec, std::uint64_t magnitude) {
  std::string digits;
  if (spec.style == 'c') {
    const bool exists = magnitude <= 0x10FFFF && (magnitude < 0xD800 || magnitude >= 0xE000);
    appendCharacter(digits, exists ? static_cast<char32_t>(magnitude) : kReplacementCharacter);
    return digits;
  }
  digits.resize(64);
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), magnitude, baseOf(spec.style)).ptr;
  digits.resize(static_cast<std::size_t>(end - digits.data()));
  return digits;
}

// Zeros that fill the number out to `width` are grouped too.
std::string grouped(const Spec& spec, std::string digits, std::size_t width) {
  const bool isDecimal = baseOf(spec.style) == 10;
  const std::size_t whole = isDecimal ? std::min(digits.find_first_not_of("0123456789"), digits.size()) : digits.size();
  if (whole == 0) return digits;
  const std::size_t group = isDecimal ? 3 : 4;
  std::string backwards(digits.rbegin(), digits.rend() - static_cast<std::ptrdiff_t>(whole));
  for (std::size_t i = 0; i < whole || backwards.size() < width; ++i) {
    if (i > 0 && i % group == 0) backwards += spec.grouping;
    backwards += i < whole ? digits[whole - 1 - i] : '0';
  }
  return {backwards.rbegin(), backwards.rend()};
}

std::string formatNumber(const Spec& spec, const Type& type, Slot value) {
  const double number = numberOf(type, value);
  const bool asFloat = type.kind == TypeKind::Float || isOneOf(spec.style, kFloatStyles);
  const auto bits = static_cast<std::uint64_t>(value);
  std::string digits =
      asFloat ? floatDigits(spec, std::fabs(number)) : integerDigits(spec, number < 0 ? 0 - bits : bits);

  // The sign and the prefix go in front. A number that rounds to zero may lose its minus.
  const bool isZero = std::isfinite(number) && digits.find_first_of("123456789") >= digits.find('e');
  const bool isPlain = spec.style == 0 && spec.precision < 0;
  const bool isNegative = !std::isnan(number) && std::signbit(number) && !(isZero && (spec.dropsZeroSign || isPlain));
  std::string front;
  if (isNegative || isOneOf(spec.sign, "+ ")) front += isNegative ? '-' : spec.sign;
  if (spec.isAlternate && baseOf(spec.style) != 10) append(front, '0', spec.style);
  if (isOneOf(spec.style, "EFGX")) {
    for (char& letter : digits) letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
  }

  // Grouping comes before padding, since zeros that fill the width are grouped too.
  char align = spec.align;
  if (align == 0) align = spec.padsWithZeros ? '=' : '>';
  if (spec.grouping != 0) {
    const std::size_t width = align == '=' && spec.fill == "0" ? spec.width : 0;
    digits = grouped(spec, std::move(digits), width - std::min(width, front.size()));
  }
  return padded(spec, align, front, digits);
}

bool isText(const Type& type) { return type.kind == TypeKind::String || type.kind == TypeKind::Enum; }

}  // namespace

bool formatSpecFits(std::string_view text, const Type& type) {
  const std::optional<Spec> spec = parseSpec(text);
  if (!spec || !type.isScalar()) return false;
  const char style = spec->style;
  const bool hasSignOrPrefix = spec->sign != 0 || spec->isAlternate;
  if (isText(type)) {
    return (style == 0 || style == 's') && !hasSignOrPrefix && !spec->dropsZeroSign && spec->grouping == 0 &&
           spec->align != '=';
  }
  if (style == 's' || (spec->grouping != 0 && isOneOf(style, spec->grouping == ',' ? "bcnoxX" : "cn"))) return false;
  if (isOneOf(style, kFloatStyles)) return true;
  if (type.kind == TypeKind::Float) return style == 0 || style == 'n';
  return spec->precision < 0 && !spec->dropsZeroSign && !(style == 'c' && hasSignOrPrefix);
}

std::string applyFormatSpec(std::string_view spec, const Type& type, Slot value, std::string_view plain) {
  const Spec parsed = parseSpec(spec).value_or(Spec{});
  return isText(type) ? formatText(parsed, plain) : formatNumber(parsed, type, value);
}

}  // namespace arche
