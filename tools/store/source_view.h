// A model's text as coloured HTML, with an element for each line.
#pragma once

#include <string>

#include "engine/syntax/source.h"

namespace arche {

std::string renderSource(const Sources& sources, Index file);
std::string lineId(Index file, Index line);

}  // namespace arche
