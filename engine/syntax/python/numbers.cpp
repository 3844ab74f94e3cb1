// Python's number literals. Those outside the subset, such as complex numbers, are read too and marked as unsupported.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/python/tokens.h"

namespace arche::python {
namespace {

bool isOneOf(std::string_view text, std::size_t at, std::string_view characters) {
  return at < text.size() && characters.find(text[at]) != std::string_view::npos;
}

bool isDigitAt(std::string_view text, std::size_t at, int base = 10) {
  int digit = 0;
  return at < text.size() && std::from_chars(&text[at], &text[at] + 1, digit, base).ec == std::errc{};
}

// An underscore counts only before a digit.
std::size_t skipDigits(std::string_view text, std::size_t at, int base = 10) {
  while (isDigitAt(text, at, base) || (isOneOf(text, at, "_") && isDigitAt(text, at + 1, base))) ++at;
  return at;
}

int baseOf(std::string_view text) {
  if (text[0] != '0') return 10;
  if (isOneOf(text, 1, "xX")) return 16;
  if (isOneOf(text, 1, "oO")) return 8;
  return isOneOf(text, 1, "bB") ? 2 : 10;
}

std::size_t skipFraction(std::string_view text, std::size_t at) {
  if (isOneOf(text, at, ".")) at = isDigitAt(text, at + 1) ? skipDigits(text, at + 1) : at + 1;
  const std::size_t exponent = at + (isOneOf(text, at + 1, "+-") ? 2 : 1);
  return isOneOf(text, at, "eE") && isDigitAt(text, exponent) ? skipDigits(text, exponent) : at;
}

std::string withoutUnderscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

void readInteger(Token& token, int base) {
  const std::string digits = withoutUnderscores(token.text.substr(base == 10 ? 0 : 2));
  std::uint64_t value = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec;
  if (digits.empty()) throw SourceError(token.span, concat('`', token.text, "` needs digits after it"));
  if (base == 10 && digits[0] == '0' && value != 0) {
    throw SourceError(token.span, "a Python integer cannot start with 0; remove it, or write 0o for octal");
  }
  token.isLong = error != std::errc{};
  token.number = static_cast<Slot>(value);
}

// As in `1if x else 2`.
bool mayTouchNumber(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>({"", "and", "else", "for", "if", "in", "is", "not", "or"});
  return std::ranges::count(kWords, word) > 0;
}

}  // namespace

std::optional<Token> readNumber(const Sources& sources, const Span& range, PythonText text) {
  const std::string_view rest = sources.text(range);
  if (!isDigitAt(rest, rest.starts_with('.') ? 1 : 0)) return std::nullopt;

  // Find where the digits end, and what letters touch them.
  const int base = baseOf(rest);
  const std::size_t whole = skipDigits(rest, base == 10 ? 0 : 2, base);
  const std::size_t end = base == 10 ? skipFraction(rest, whole) : whole;
  const std::string_view number = rest.substr(0, end);
  const std::string_view suffix = rest.substr(end, nameLength(rest.substr(end)));

  // The letters decide what it is. Only Python that stands in the model's own syntax may have a duration.
  Token token{end == whole ? TokenKind::Integer : TokenKind::Float};
  token.text = rest.substr(0, mayTouchNumber(suffix) ? end : end + suffix.size());
  token.span = {range.file, range.begin, range.begin + sizeOf(token.text)};
  if (base == 10 && (suffix == "j" || suffix == "J")) {
    token.unsupported = "a complex number";
  } else if (durationUnit(suffix) && text == PythonText::InModel) {
    const arche::Token duration = readToken(sources, token.span, token.span.begin);
    if (duration.kind != arche::TokenKind::Duration) throw SourceError(token.span, "write a duration such as 0.5s");
    token.kind = TokenKind::Duration;
    token.number = duration.number;
  } else if (durationUnit(suffix)) {
    const std::string cure = durationUnit(suffix) > kSecond ? "use s(x)" : concat("write ", suffix, '(', number, ')');
    throw SourceError(token.span, concat("Python has no durations such as `", token.text, "`; ", cure));
  } else if (!mayTouchNumber(suffix)) {
    throw SourceError(token.span, concat('`', token.text, "` is neither a number nor a name"));
  } else if (token.kind == TokenKind::Integer) {
    readInteger(token, base);
  } else {
    token.number = floatSlot(std::strtod(withoutUnderscores(number).c_str(), nullptr));
  }
  return token;
}

}  // namespace arche::python
