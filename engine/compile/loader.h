// Reads and parses a model's file and all that it imports.
#pragma once

#include <string>
#include <string_view>

#include "engine/compile/model.h"

namespace arche {

void loadFiles(Unit& unit, const std::string& path, const FileReader& read);

// `relative` as seen from the folder of the file at `base`.
std::string pathBeside(std::string_view base, std::string_view relative);

}  // namespace arche
