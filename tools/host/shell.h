// Words for a POSIX shell: quoting those of a command that the user may paste, and finding those of one that the user
// gave.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace arche {

// Quoted only when it needs to be.
inline std::string shellWord(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
  return word + '\'';
}

// Splits at spaces outside quotes. Nothing is expanded.
inline std::vector<std::string> shellWords(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char character = command[i];
    if (quote == 0 ? character == '\'' || character == '"' : character == quote) {
      quote = quote == 0 ? character : '\0';
    } else if (quote == 0 && std::string_view(" \t\n<;&|").find(character) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += character == '\\' && quote == 0 && i + 1 < command.size() ? command[++i] : character;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace arche
