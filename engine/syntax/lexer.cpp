// Reads one token. A fault becomes an Invalid token that carries its message, so that the parser can look ahead into
// text that it may never need to report.
#include "engine/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "engine/base/encoding.h"
#include "engine/base/text.h"

namespace arche {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

// Beyond ASCII, everything counts as a letter but the blocks of spaces, punctuation and symbols.
constexpr bool isNameCharacter(char32_t c) {
  if (c < 0x80) return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z');
  if (c < 0xC0) return c == 0xAA || c == 0xB5 || c == 0xBA;
  const bool isLetterlike = c >= 0x2100 && c < 0x2150;
  return c != 0xD7 && c != 0xF7 && (c < 0x2000 || c >= 0x2C00 || isLetterlike) && (c < 0x3000 || c >= 0x3040) &&
         (c < 0xE000 || c >= 0xF900) && (c < 0xFE00 || c >= 0xFE70) && (c < 0xFF00 || c >= 0xFF21) &&
         (c < 0xFFF0 || c >= 0x10000) && (c < 0x1F000 || c >= 0x20000);
}

std::optional<char32_t> takeHexUnit(std::string_view& text) {
  std::uint32_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return std::nullopt;
  text.remove_prefix(6);
  return unit;
}

// What a word processor, or the habit of another language, puts in place of ours.
std::string_view cureForCharacter(char32_t c) {
  switch (c) {
    case '#':
      return "a comment starts with `//`";
    case '\'':
      return "write strings in straight double quotes, `\"`";
    case U'\u2192':
    case U'\u27f6':
    case U'\u21d2':
      return "write `->`";
    case U'\u2190':
      return "write `<-`";
    case U'\u2013':
    case U'\u2014':
      return "write `-`, or `--` to join ports";
    case U'\u2212':
      return "write `-`";
    case U'\u00d7':
    case U'\u00b7':
      return "write `*`";
    case U'\u2264':
      return "write `<=`";
    case U'\u2265':
      return "write `>=`";
    case U'\u2260':
      return "write `!=`";
    case U'\u2026':
      return "write `..` for a range";
    case '`':
      return "a body stands between fences of three backticks";
    case '?':
      return "write `if c then a else b`";
    default:
      return "remove it";
  }
}

class Scanner {
 public:
  Scanner(std::string_view text, Index file, Index offset) : text_(text), file_(file), at_(offset) {}

  Token scan() {
    if (!skipBlanks()) return invalid(2, "this comment is never closed; end it with `*/`");
    const std::string_view rest = text_.substr(at_);
    if (rest.empty()) return finish(TokenKind::End, 0);
    if (isDigit(rest[0])) return number(rest);
    if (rest[0] == '"') return string(rest);
    if (rest.starts_with(kFence)) return body(rest);
    if (const std::size_t length = nameLength(rest)) return finish(TokenKind::Name, length);
    return symbol(rest);
  }

 private:
  Token finish(TokenKind kind, std::size_t length) {
    token_.kind = kind;
    token_.text = text_.substr(at_, length);
    token_.span = {file_, static_cast<Index>(at_), static_cast<Index>(at_ + length)};
    return std::move(token_);
  }

  Token invalid(std::size_t length, std::string problem) {
    token_.detail = std::move(problem);
    return finish(TokenKind::Invalid, length);
  }

  bool skipBlanks() {
    while (at_ < text_.size()) {
      const std::string_view rest = text_.substr(at_);
      std::size_t length = 1;
      if (rest.starts_with("//")) {
        length = std::min(rest.find('\n'), rest.size());
      } else if (rest.starts_with("/*")) {
        length = rest.find("*/", 2);
        if (length == kNotFound) return false;
        length += 2;
      } else if (std::string_view(" \t\n\f\v").find(rest[0]) == kNotFound) {
        break;
      }
      token_.startsLine = token_.startsLine || rest.substr(0, length).find('\n') != kNotFound;
      at_ += length;
    }
    return true;
  }

  Token number(std::string_view rest) {
    if (rest.starts_with("0x") || rest.starts_with("0X")) return integer(rest.substr(0, nameLength(rest)), 2, 16);
    if (rest.starts_with("0b")) return integer(rest.substr(0, nameLength(rest)), 2, 2);
    const auto digitAt = [&](std::size_t i) { return i < rest.size() && isDigit(rest[i]); };
    const auto isAt = [&](std::size_t i, std::string_view any) {
      return i < rest.size() && any.find(rest[i]) != kNotFound;
    };
    const auto skipDigits = [&](std::size_t i) {
      return std::min(rest.find_first_not_of("0123456789_", i), rest.size());
    };
    // Take the digits, any fraction and any exponent. A `.` needs a digit after it, so that `0..3` is a range.
    const std::size_t whole = skipDigits(0);
    std::size_t end = whole;
    if (isAt(end, ".") && digitAt(end + 1)) end = skipDigits(end + 1);
    if (const std::size_t sign = isAt(end + 1, "+-") ? 1 : 0; isAt(end, "eE") && digitAt(end + 1 + sign)) {
      end = skipDigits(end + 1 + sign);
    }
    // Letters that touch the number make it a duration.
    if (const std::size_t unit = nameLength(rest.substr(end))) return duration(rest.substr(0, end + unit));
    if (end == whole) return integer(rest.substr(0, end), 0, 10);

    const double value = std::strtod(withoutUnderscores(rest.substr(0, end)).c_str(), nullptr);
    if (std::isinf(value)) return invalid(end, "this number is too large for a float64");
    token_.number = floatSlot(value);
    return finish(TokenKind::Float, end);
  }

  static std::string withoutUnderscores(std::string_view text) {
    std::string digits(text);
    std::erase(digits, '_');
    return digits;
  }

  Token integer(std::string_view text, std::size_t prefix, int base) {
    const std::string digits = withoutUnderscores(text.substr(prefix));
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error == std::errc::result_out_of_range) {
      return invalid(text.size(), "this integer does not fit in 64 bits; write it as a float, such as 1e20");
    }
    if (error != std::errc{} || end != digits.data() + digits.size()) {
      return invalid(text.size(), concat('`', text, "` is not a number in base ", base));
    }
    token_.number = static_cast<Slot>(value);
    return finish(TokenKind::Integer, text.size());
  }

  Token duration(std::string_view text) {
    try {
      token_.number = parseDuration(text);
    } catch (const Refusal& refusal) {
      return invalid(text.size(), refusal.what());
    }
    return finish(TokenKind::Duration, text.size());
  }

  Token string(std::string_view all) {
    std::string_view rest = all.substr(1);
    bool wellFormed = true;
    while (!rest.empty() && rest[0] != '"' && rest[0] != '\n') {
      if (rest[0] == '\\' && takeEscape(rest, token_.detail)) continue;
      wellFormed = wellFormed && rest[0] != '\\';
      token_.detail += rest[0];
      rest.remove_prefix(1);
    }
    const std::size_t length = all.size() - rest.size();
    if (!rest.starts_with('"')) {
      const std::string cure = smartQuoteFault(all.substr(0, length)).value_or("end it with `\"` on the same line");
      return invalid(length, withCure("this string is never closed", cure));
    }
    if (wellFormed) return finish(TokenKind::String, length + 1);
    return invalid(length + 1, R"(this string has an unknown escape; there are \" \\ \/ \b \f \n \r \t and \uXXXX)");
  }

  Token body(std::string_view rest) {
    const std::size_t close = rest.find(kFence, kFence.size());
    if (close != kNotFound) {
      // When a language follows, those backticks open the next body.
      constexpr std::array<std::string_view, 6> kOpeners{"arche", "python", "py", "typescript", "ts", "text"};
      const std::string_view after = rest.substr(close + kFence.size());
      if (std::ranges::find(kOpeners, after.substr(0, nameLength(after))) == kOpeners.end()) {
        return finish(TokenKind::Body, close + kFence.size());
      }
    }
    return invalid(kFence.size(), "this body is never closed; end it with three backticks");
  }

  Token symbol(std::string_view rest) {
    constexpr std::array<std::string_view, 19> kPairs{"->", "..", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||",
                                                      "+=", "-=", "*=", "/=", "%=", "**", "|=", "&=", "^="};
    if (rest.starts_with("<<=") || rest.starts_with(">>=")) return finish(TokenKind::Symbol, 3);
    if (std::ranges::find(kPairs, rest.substr(0, 2)) != kPairs.end()) return finish(TokenKind::Symbol, 2);
    if (std::string_view("{}()[]:;,.=<>+-*/%&|^~!").find(rest[0]) != kNotFound) return finish(TokenKind::Symbol, 1);

    std::string_view after = rest;
    const char32_t c = takeCharacter(after).value_or(kReplacementCharacter);
    const std::size_t length = rest.size() - after.size();
    if (const auto fault = smartQuoteFault(rest.substr(0, length))) return invalid(length, *fault);
    const std::string shown =
        c > ' ' && c < 0x7F ? concat('`', rest[0], '`') : concat("the character U+", codeOfCharacter(c));
    return invalid(length, concat(shown, " means nothing here; ", cureForCharacter(c)));
  }

  std::string_view text_;
  Index file_;
  std::size_t at_;
  Token token_;
};

}  // namespace

Token readToken(const Sources& sources, const Span& range, Index offset) {
  return Scanner(sources.text(range.file).substr(0, range.end), range.file, offset).scan();
}

std::string codeOfCharacter(char32_t c) {
  std::string code;
  for (; c != 0 || code.size() < 4; c /= 16) code.insert(0, 1, "0123456789ABCDEF"[c % 16]);
  return code;
}

std::optional<std::string> smartQuoteFault(std::string_view text, char straight) {
  constexpr std::u32string_view kSmartQuotes = U"\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb";
  std::string last;
  while (!text.empty()) {
    const char32_t c = takeCharacter(text).value_or(kReplacementCharacter);
    if (kSmartQuotes.find(c) == kNotFound) continue;
    last.clear();
    appendCharacter(last, c);
  }
  if (last.empty()) return std::nullopt;
  return concat('`', last, "` is a smart (curly) quote, as a word processor types; write a straight quote, `", straight,
                '`');
}

std::size_t nameLength(std::string_view text) {
  const auto isAsciiInName = [](char c) { return (c & 0x80) == 0 && isNameCharacter(static_cast<char32_t>(c)); };
  std::string_view rest(std::ranges::find_if_not(text, isAsciiInName), text.end());
  if (rest.empty() || (rest.front() & 0x80) == 0) return text.size() - rest.size();
  for (std::string_view next = rest; !next.empty() && isNameCharacter(takeCharacter(next).value_or(0));) rest = next;
  return text.size() - rest.size();
}

bool takeEscape(std::string_view& text, std::string& out) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (const std::size_t found = text.size() > 1 ? kLetters.find(text[1]) : kNotFound; found != kNotFound) {
    out += kMeanings[found];
    text.remove_prefix(2);
    return true;
  }
  std::string_view rest = text;
  std::optional<char32_t> character = takeHexUnit(rest);
  if (!character || isLowSurrogate(*character)) return false;
  if (isHighSurrogate(*character)) {
    const std::optional<char32_t> low = takeHexUnit(rest);
    if (!low || !isLowSurrogate(*low)) return false;
    character = joinSurrogates(*character, *low);
  }
  appendCharacter(out, *character);
  text = rest;
  return true;
}

}  // namespace arche
