#include "engine/base/encoding.h"

#include <algorithm>
#include <array>

namespace arche {
namespace {

constexpr bool isContinuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
constexpr bool isNoBreakSpace(char32_t c) { return c == 0xA0 || c == 0x2007 || c == 0x202F; }

std::optional<char32_t> takeUtf16(std::string_view& bytes, bool bigEndian) {
  const auto unitAtFront = [&] {
    const char32_t first = static_cast<unsigned char>(bytes[0]);
    const char32_t second = static_cast<unsigned char>(bytes[1]);
    return static_cast<char32_t>(bigEndian ? first << 8U | second : second << 8U | first);
  };
  if (bytes.size() < 2) {
    bytes = {};
    return std::nullopt;
  }
  const char32_t unit = unitAtFront();
  bytes.remove_prefix(2);
  if (isLowSurrogate(unit)) return std::nullopt;
  if (!isHighSurrogate(unit)) return unit;
  if (bytes.size() < 2 || !isLowSurrogate(unitAtFront())) return std::nullopt;
  const char32_t joined = joinSurrogates(unit, unitAtFront());
  bytes.remove_prefix(2);
  return joined;
}

}  // namespace

std::optional<char32_t> takeCharacter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return std::nullopt;
  const std::size_t following = 1 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (text.size() < following) return std::nullopt;
  char32_t character = lead & (0x3FU >> following);
  for (const char byte : text.substr(0, following)) {
    if (!isContinuation(byte)) return std::nullopt;
    character = character << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kSmallest{0, 0x80, 0x800, 0x10000};
  if (character < kSmallest[following] || character > 0x10FFFF) return std::nullopt;
  if (isHighSurrogate(character) || isLowSurrogate(character)) return std::nullopt;
  text.remove_prefix(following);
  return character;
}

void appendCharacter(std::string& out, char32_t character) {
  if (character < 0x80) {
    out += static_cast<char>(character);
    return;
  }
  unsigned following = 1 + (character >= 0x800 ? 1 : 0) + (character >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xFF80U >> following) | (character >> (6 * following)));
  while (following-- > 0) out += static_cast<char>(0x80U | ((character >> (6 * following)) & 0x3FU));
}

std::size_t countCharacters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, isContinuation));
}

DecodedText decodeText(std::string_view bytes, NoBreakSpaces spaces) {
  const bool bigEndian = bytes.starts_with("\xFE\xFF");
  const bool isUtf16 = bigEndian || bytes.starts_with("\xFF\xFE");
  DecodedText decoded;
  decoded.text.reserve(bytes.size());
  char32_t previous = 0;
  bool inString = false;
  bool escaped = false;
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  while (!bytes.empty()) {
    if (!isUtf16 && isPlain(bytes.front())) {
      const auto length = static_cast<std::size_t>(std::ranges::find_if_not(bytes, isPlain) - bytes.begin());
      decoded.text += bytes.substr(0, length);
      bytes.remove_prefix(length);
      previous = 0;
      escaped = false;
      continue;
    }
    const std::optional<char32_t> taken = isUtf16 ? takeUtf16(bytes, bigEndian) : takeCharacter(bytes);
    const bool isText = taken && *taken != 0;
    if (!isText && !decoded.firstFault) decoded.firstFault = decoded.text.size();
    const char32_t character = isText ? *taken : kReplacementCharacter;
    if (character == '"' && !escaped) inString = !inString;
    escaped = character == '\\' && !escaped;
    const bool kept = inString && spaces == NoBreakSpaces::KeepInStrings;
    // Files joined end to end have a byte-order mark in the middle too.
    const bool skipped = (character == 0xFEFF && !kept) || (character == '\n' && previous == '\r');
    previous = character;
    if (skipped) continue;
    if (character == '\r') {
      decoded.text += '\n';
    } else {
      appendCharacter(decoded.text, isNoBreakSpace(character) && !kept ? U' ' : character);
    }
  }
  return decoded;
}

}  // namespace arche
