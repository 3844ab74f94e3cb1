// A file compiled into the program by arche_embed (cmake/embed.cmake).
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace arche {

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;  // Followed by a zero byte, so data() serves as a C string.
};

inline std::optional<std::string_view> findEmbedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.content;
  }
  return std::nullopt;
}

}  // namespace arche
