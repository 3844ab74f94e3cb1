// The library utfcpp decodes and encodes characters. What is left here is ours to decide: which encodings a file may
// have, and how line ends, byte-order marks and no-break spaces are evened out.
#include "engine/base/encoding.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace arche {
namespace {

constexpr bool isContinuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
constexpr bool isNoBreakSpace(char32_t c) { return c == 0xA0 || c == 0x2007 || c == 0x202F; }

// What makes no sense comes out as NUL, which is no more text than it was.
std::string fromUtf16(std::string_view bytes, bool isBigEndian) {
  // An odd last byte stays a NUL. So does one more unit, which keeps a last surrogate from ending the input.
  std::u16string units((bytes.size() + 1) / 2 + 1, 0);
  const std::size_t high = isBigEndian ? 0 : 1;
  for (std::size_t i = 0; i < bytes.size() / 2; ++i) {
    units[i] = static_cast<char16_t>(static_cast<unsigned char>(bytes[2 * i + high]) << 8U |
                                     static_cast<unsigned char>(bytes[2 * i + 1 - high]));
  }
  std::string text;
  for (auto next = units.cbegin(); next != units.cend() - 1;) {
    const auto before = next;
    appendCharacter(text, utf8::next16(next, units.cend()));
    // At half a surrogate pair, the library gives 0 and stays where it is.
    if (next == before) ++next;
  }
  return text;
}

}  // namespace

std::optional<char32_t> takeCharacter(std::string_view& text) {
  // Asking first is far quicker than catching what `utf8::next` throws, on a file that is mostly not text.
  constexpr std::size_t kLongestCharacter = 4;
  const std::string_view front = text.substr(0, (text.front() & 0x80) == 0 ? 1 : kLongestCharacter);
  auto next = front.begin();
  if (utf8::find_invalid(next, front.end()) == next) {
    text.remove_prefix(1);
    return std::nullopt;
  }
  const char32_t character = utf8::unchecked::next(next);
  text.remove_prefix(static_cast<std::size_t>(next - front.begin()));
  return character;
}

void appendCharacter(std::string& out, char32_t character) {
  utf8::unchecked::append(character, std::back_inserter(out));
}

// Not `utf8::distance`, since callers count in blocks that may begin or end inside a character.
std::size_t countCharacters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, isContinuation));
}

DecodedText decodeText(std::string_view bytes, NoBreakSpaces spaces) {
  std::string converted;
  if (const bool isBigEndian = bytes.starts_with("\xFE\xFF"); isBigEndian || bytes.starts_with("\xFF\xFE")) {
    bytes = converted = fromUtf16(bytes, isBigEndian);
  }

  DecodedText decoded;
  decoded.text.reserve(bytes.size());
  char32_t previous = 0;
  bool inString = false;
  bool escaped = false;
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  while (!bytes.empty()) {
    // Most of a file needs no change, and is copied in long stretches.
    if (isPlain(bytes.front())) {
      const auto length = static_cast<std::size_t>(std::ranges::find_if_not(bytes, isPlain) - bytes.begin());
      decoded.text += bytes.substr(0, length);
      bytes.remove_prefix(length);
      previous = 0;
      escaped = false;
      continue;
    }
    const std::optional<char32_t> taken = takeCharacter(bytes);
    const bool isText = taken && *taken != 0;
    if (!isText && !decoded.firstFault) decoded.firstFault = decoded.text.size();
    const char32_t character = isText ? *taken : kReplacementCharacter;

    // Inside quotes, an odd space may be meant.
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

std::string encodeLike(std::string_view original, std::string_view text) {
  const bool isBigEndian = original.starts_with("\xFE\xFF");
  const bool isUtf16 = isBigEndian || original.starts_with("\xFF\xFE");
  const std::string before = isUtf16 ? fromUtf16(original, isBigEndian) : std::string(original);
  const std::size_t firstEnd = before.find_first_of("\r\n");
  std::string_view lineEnd = "\n";
  if (firstEnd != std::string::npos && before[firstEnd] == '\r') lineEnd = before[firstEnd + 1] == '\n' ? "\r\n" : "\r";

  std::string bytes(before.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "");
  for (const char byte : text) bytes += byte == '\n' ? lineEnd : std::string_view(&byte, 1);
  if (!isUtf16) return bytes;
  std::u16string units;
  utf8::unchecked::utf8to16(bytes.begin(), bytes.end(), std::back_inserter(units));
  bytes.clear();
  for (const char16_t unit : units) {
    bytes += static_cast<char>(isBigEndian ? unit >> 8U : unit);
    bytes += static_cast<char>(isBigEndian ? unit : unit >> 8U);
  }
  return bytes;
}

}  // namespace arche
