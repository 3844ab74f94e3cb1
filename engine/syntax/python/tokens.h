// Python's tokens, with its indentation made explicit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/python/python.h"

namespace arche::python {

enum class TokenKind : std::uint8_t {
  End,
  Newline,
  Indent,
  Dedent,
  Name,
  Keyword,
  Symbol,
  Integer,
  Float,
  Duration,
  String,
};

// One `{…}` of an f-string.
struct StringField {
  Span expression;
  char conversion = 0;  // the letter after `!`
  std::string spec;
};

struct Token {
  TokenKind kind = TokenKind::End;
  Span span;
  std::string_view text;
  Slot number = 0;
  std::vector<std::string> pieces;  // a string's text, around its fields
  std::vector<StringField> fields;
  bool isBytes = false;
  bool isLong = false;           // an integer beyond 64 bits
  std::string_view unsupported;  // what a literal outside the subset is

  // Whether it is this symbol, keyword or name.
  [[nodiscard]] bool is(std::string_view wanted) const { return text == wanted; }
};

// The last token is an End. Throws a SourceError.
std::vector<Token> tokenize(const Sources& sources, const Span& range, PythonText text);

// The literal at the front of `range`, if there is one. These throw a SourceError when it is malformed.
std::optional<Token> readString(const Sources& sources, const Span& range);
std::optional<Token> readNumber(const Sources& sources, const Span& range, PythonText text);

}  // namespace arche::python
