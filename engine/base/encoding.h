// Turns a file's bytes into UTF-8 with `\n` line ends, however an editor saved it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace arche {

struct DecodedText {
  // Bytes that made no sense stand here as U+FFFD.
  std::string text;
  // Where the first of them is.
  std::optional<std::size_t> firstFault;
};

enum class NoBreakSpaces : bool { BecomeSpaces, KeepInStrings };

// Reads UTF-8, or UTF-16 with a byte-order mark.
DecodedText decodeText(std::string_view bytes, NoBreakSpaces spaces = NoBreakSpaces::BecomeSpaces);

// The way back: `text` with the encoding, the byte-order mark and the line ends that `original` was saved with.
std::string encodeLike(std::string_view original, std::string_view text);

constexpr char32_t kReplacementCharacter = 0xFFFD;

// Takes one character from the front of `text`; on a malformed one, takes a byte and gives nothing.
std::optional<char32_t> takeCharacter(std::string_view& text);
void appendCharacter(std::string& out, char32_t character);
std::size_t countCharacters(std::string_view text);

constexpr bool isHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool isLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
constexpr char32_t joinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

}  // namespace arche
