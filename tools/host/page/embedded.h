// The files that archec carries inside it, so that it is one file that can be copied anywhere.
#pragma once

#include <optional>
#include <string_view>

namespace arche {

// "NOTICES", or a file that the page's bundler wrote, such as "page.html". A --native-only build has no page.
std::optional<std::string_view> embeddedFile(std::string_view name);

}  // namespace arche
