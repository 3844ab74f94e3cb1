// Words for a POSIX shell.
#pragma once

#include <string>
#include <string_view>

namespace arche {

// Quoted only when it needs to be.
inline std::string shellWord(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
  return word + '\'';
}

}  // namespace arche
