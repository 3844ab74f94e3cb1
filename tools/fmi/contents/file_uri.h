// FMI 2.0 names an FMU's resources folder by a URI (RFC 3986), where FMI 3.0 has a path.
#pragma once

#include <cctype>
#include <charconv>
#include <string>
#include <string_view>

#include "engine/base/text.h"

namespace arche {

inline std::string fileUri(std::string_view path) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string uri = "file://";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool isPlain =
        byte < 0x80 && (std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos);
    isPlain ? append(uri, c) : append(uri, '%', kDigits[byte >> 4U], kDigits[byte & 15U]);
  }
  return uri;
}

// Takes `file:/a`, `file:///a` and `file://localhost/a`.
inline std::string pathOfUri(std::string_view uri) {
  if (uri.starts_with("file:")) uri.remove_prefix(5);
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  std::string path;
  while (!uri.empty()) {
    unsigned byte = 0;
    const bool isEscape =
        uri.size() > 2 && uri[0] == '%' && std::from_chars(&uri[1], &uri[1] + 2, byte, 16).ptr == &uri[1] + 2;
    path += isEscape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(isEscape ? 3 : 1);
  }
  return path;
}

}  // namespace arche
