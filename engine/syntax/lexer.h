// Tokens of the model and the action language. They are read on demand from a position, because parts of a file
// (guards, bodies in other languages) are not made of these tokens at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/syntax/source.h"

namespace arche {

enum class TokenKind : std::uint8_t {
  End,
  Name,
  Integer,
  Float,
  Duration,
  String,
  Body,  // with its fences
  Symbol,
  Invalid,
};

struct Token {
  TokenKind kind = TokenKind::End;
  Span span;
  std::string_view text;
  bool startsLine = false;
  Slot number = 0;     // an integer's or a float's bits, or nanoseconds
  std::string detail;  // a string's value; what is wrong with an invalid token

  // Whether it is this symbol or this name.
  [[nodiscard]] bool is(std::string_view wanted) const {
    return text == wanted && (kind == TokenKind::Symbol || kind == TokenKind::Name);
  }
};

constexpr std::string_view kFence = "```";

// The first token of `range` at or after `offset`. It never throws: a fault is an Invalid token.
Token readToken(const Sources& sources, const Span& range, Index offset);

// The bytes of the letters, digits and underscores at the front of `text`.
std::size_t nameLength(std::string_view text);
// As it stands after `U+`.
std::string codeOfCharacter(char32_t c);
// What to say of the last smart quote in `text`, if it has one.
std::optional<std::string> smartQuoteFault(std::string_view text, char straight = '"');

// Takes the JSON escape at the front of `text`, from its backslash, and says whether it was well formed.
bool takeEscape(std::string_view& text, std::string& out);

}  // namespace arche
