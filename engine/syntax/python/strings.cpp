// Python's string literals. The fields of an f-string are only located here; the parser reads them.
#include <algorithm>
#include <array>
#include <charconv>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/python/tokens.h"

namespace arche::python {
namespace {

constexpr Index kDeepestField = 20;

// The letters before the quote, in lower case; nothing when no string starts here.
std::optional<std::string> prefixOf(std::string_view text) {
  constexpr auto kPrefixes = std::to_array<std::string_view>({"", "r", "u", "b", "f", "br", "rb", "fr", "rf"});
  const std::size_t length = text.substr(0, 3).find_first_of("'\"");
  if (length == std::string_view::npos) return std::nullopt;
  std::string prefix(text.substr(0, length));
  for (char& letter : prefix) letter = static_cast<char>(letter | ' ');
  return std::ranges::count(kPrefixes, prefix) > 0 ? std::optional(prefix) : std::nullopt;
}

class StringReader {
 public:
  StringReader(const Sources& sources, const Span& range, std::string prefix, Index depth)
      : sources_(sources),
        range_(range),
        prefix_(std::move(prefix)),
        depth_(depth),
        at_(range.begin + sizeOf(prefix_)) {}

  Token read() {
    const bool isTriple = rest().starts_with(std::string(3, rest()[0]));
    quote_ = rest().substr(0, isTriple ? 3 : 1);
    at_ += sizeOf(quote_);
    token_.isBytes = has('b');
    while (!accept(quote_)) readCharacter();
    token_.span = since(range_.begin);
    token_.text = sources_.text(token_.span);
    return std::move(token_);
  }

 private:
  [[nodiscard]] bool has(char letter) const { return prefix_.find(letter) != std::string::npos; }
  [[nodiscard]] std::string_view rest() const { return sources_.text({range_.file, at_, range_.end}); }
  [[nodiscard]] Span since(Index begin) const { return {range_.file, begin, at_}; }
  std::string& piece() { return token_.pieces.back(); }

  bool accept(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    at_ += sizeOf(text);
    return true;
  }

  char take() {
    if (at_ == range_.end || (rest()[0] == '\n' && quote_.size() == 1)) {
      const auto smartQuote = smartQuoteFault(sources_.text({range_.file, range_.begin, at_}), quote_[0]);
      throw SourceError({range_.file, range_.begin, range_.begin + sizeOf(prefix_) + sizeOf(quote_)},
                        withCure("this string is never closed", smartQuote.value_or(concat("add its ", quote_))));
    }
    const char c = rest()[0];
    ++at_;
    return c;
  }

  void readCharacter() {
    const char c = take();
    const bool isBrace = has('f') && (c == '{' || c == '}');
    if (c == '\n') token_.unsupported = "a multi-line string";
    if (c == '\\') return readEscape();
    if (!isBrace || accept({&c, 1})) return piece().push_back(c);
    if (c == '}') throw SourceError(since(at_ - 1), "this `}` closes nothing; write `}}` for a brace");
    StringField field = readField();
    token_.fields.push_back(std::move(field));
    token_.pieces.emplace_back();
  }

  void readEscape() {
    constexpr std::string_view kLetters = "\\'\"abfnrtv";
    constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
    // A backslash before a line break joins the lines, and one before a brace leaves the brace its meaning.
    if (accept("\n")) {
      if (has('r')) token_.unsupported = "a multi-line string";
      return;
    }
    if (rest().starts_with('{') || rest().starts_with('}')) return piece().push_back('\\');
    const char c = take();
    if (has('r')) return append(piece(), '\\', c);
    if (const std::size_t known = kLetters.find(c); known != std::string_view::npos) {
      return piece().push_back(kMeanings[known]);
    }
    if (c >= '0' && c <= '7') {
      --at_;
      return readCode(3, 8);
    }
    if (c == 'x') return readCode(2, 16);
    if (!has('b') && (c == 'u' || c == 'U')) return readCode(c == 'u' ? 4 : 8, 16);
    if (!has('b') && c == 'N') {
      token_.unsupported = "a character given by its name";
      while (take() != '}') continue;
      return;
    }
    // Python keeps an escape that it does not know, backslash and all.
    append(piece(), '\\', c);
  }

  void readCode(std::size_t digits, int base) {
    constexpr std::uint32_t kLastCharacter = 0x10FFFF;
    const std::string_view text = rest().substr(0, digits);
    std::uint32_t code = 0;
    const auto length = std::from_chars(text.data(), text.data() + text.size(), code, base).ptr - text.data();
    if (base == 16 && (static_cast<std::size_t>(length) < digits || code > kLastCharacter)) {
      throw SourceError(since(at_ - 2), concat("this escape needs a character's code, in ", digits, " hex digits"));
    }
    at_ += static_cast<Index>(length);
    if (isHighSurrogate(code) || isLowSurrogate(code)) token_.unsupported = "a surrogate in a string";
    appendCharacter(piece(), code);
  }

  // From just after its `{`.
  StringField readField() {
    const Index begin = at_;
    if (++depth_ > kDeepestField) throw SourceError(since(begin - 1), "this f-string is nested too deeply");
    skipExpression();
    StringField field{since(begin)};
    const bool showsItself = accept("=");
    while (showsItself && accept(" ")) continue;
    if (showsItself) piece() += sources_.text(since(begin));
    if (accept("!")) {
      field.conversion = take();
      if (field.conversion != 'r' && field.conversion != 's' && field.conversion != 'a')
        throw SourceError(since(at_ - 2), "an f-string's conversion is `!s`, `!r` or `!a`");
    }
    const bool hasSpec = accept(":");
    if (hasSpec) field.spec = readSpec();
    if (showsItself && !hasSpec && field.conversion == 0) field.conversion = 'r';
    if (!accept("}")) throw unclosedField(begin);
    --depth_;
    return field;
  }

  [[nodiscard]] SourceError unclosedField(Index begin) const {
    return {{range_.file, begin - 1, begin}, "this `{` is never closed; add its `}`, or write `{{` for a brace"};
  }

  void skipExpression() {
    const Index begin = at_;
    for (int brackets = 0; at_ < range_.end;) {
      if (accept("==") || accept("!=") || accept("<=") || accept(">=") || skipInnerString(begin)) continue;
      const char c = rest()[0];
      if (brackets == 0 && std::string_view("}!:=").find(c) != std::string_view::npos) return;
      if (c == '(' || c == '[' || c == '{') ++brackets;
      if (c == ')' || c == ']' || c == '}') --brackets;
      at_ += std::max<Index>(1, static_cast<Index>(nameLength(rest())));
    }
    throw unclosedField(begin);
  }

  bool skipInnerString(Index fieldBegin) {
    std::optional<std::string> prefix = prefixOf(rest());
    if (!prefix) return false;
    try {
      at_ = StringReader(sources_, {range_.file, at_, range_.end}, std::move(*prefix), depth_).read().span.end;
    } catch (const SourceError&) {
      // The quote was most likely meant to end the f-string.
      if (rest().starts_with(quote_)) throw unclosedField(fieldBegin);
      throw;
    }
    return true;
  }

  std::string readSpec() {
    std::string spec;
    while (!rest().starts_with('}') && !rest().starts_with(quote_)) {
      spec += take();
      if (spec.back() != '{') continue;
      token_.unsupported = "a computed format spec";
      readField();
    }
    return spec;
  }

  const Sources& sources_;
  Span range_;
  std::string prefix_;
  Index depth_;
  Index at_;
  std::string_view quote_;
  Token token_{.kind = TokenKind::String, .pieces = {""}};
};

}  // namespace

std::optional<Token> readString(const Sources& sources, const Span& range) {
  std::optional<std::string> prefix = prefixOf(sources.text(range));
  if (!prefix) return std::nullopt;
  return StringReader(sources, range, std::move(*prefix), 0).read();
}

}  // namespace arche::python
