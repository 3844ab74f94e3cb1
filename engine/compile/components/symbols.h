// The symbols by which a diagram may draw a component. player/src/diagram/glyphs.ts has their shapes.
#pragma once

#include <string>
#include <vector>

#include "engine/syntax/model_tree.h"

namespace arche {

const std::vector<std::string>& symbolNames();

// Empty when the component names none.
std::string checkedSymbol(const ComponentDecl& decl);

}  // namespace arche
