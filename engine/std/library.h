// The standard libraries: the .arche files of this folder, compiled into the engine.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace arche {

// The text of a library: "electrical" gives engine/std/electrical.arche.
std::optional<std::string_view> standardLibrary(std::string_view name);

// In alphabetical order.
std::vector<std::string_view> standardLibraryNames();

}  // namespace arche
