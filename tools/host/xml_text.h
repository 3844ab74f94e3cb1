#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/base/encoding.h"

namespace arche {

// XML has no way to write most control characters, so they are replaced.
inline std::string escapeXml(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char32_t c = takeCharacter(text).value_or(kReplacementCharacter);
    if (const std::size_t special = std::u32string_view(U"&<>\"\n\t").find(c); special != std::u32string_view::npos) {
      constexpr std::array kEntities{"&amp;", "&lt;", "&gt;", "&quot;", "&#10;", "&#9;"};
      escaped += kEntities[special];
    } else {
      appendCharacter(escaped, c < ' ' || c == 0xFFFE || c == 0xFFFF ? kReplacementCharacter : c);
    }
  }
  return escaped;
}

}  // namespace arche
