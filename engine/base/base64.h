// Bytes as text that is inert in HTML and JSON.
#pragma once

#include <string>
#include <string_view>

namespace arche {

std::string toBase64(std::string_view bytes);
// Reads up to the first character that is no digit of base 64.
std::string fromBase64(std::string_view text);

}  // namespace arche
