// The formatter. It changes only the blanks between tokens, and joins or splits no line, since line breaks have
// meaning. Comments, bodies, guards and the conditions of test plans stay as they are written. So does a declaration
// that has a syntax error.
#pragma once

#include <vector>

#include "engine/language/edit.h"

namespace arche {

// In the order of the text. There are none when the file is formatted already.
std::vector<Edit> formatEdits(const Sources& sources, Index file);

}  // namespace arche
