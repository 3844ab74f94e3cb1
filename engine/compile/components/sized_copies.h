// Array quantities whose lengths read params. A component's layout and code are fixed, so it is compiled once with its
// params' defaults, and once more for each other set of lengths that a system asks for.
#pragma once

#include "engine/compile/code/constants.h"

namespace arche {

// The type as it is written for the variable, which may be in a base. Null unless its lengths read params.
const TypeExpr* typeSizedByParams(const ComponentDecl& component, const VariableDecl& variable);
Index typeAtDefaults(Unit& unit, const ComponentDecl& component, const TypeExpr& written);

// The component for a part whose params `values` reads: `declared` itself, or a copy of it.
Index componentSizedFor(Unit& unit, const ComponentInfo& declared, Constants& values, const Name& part);

}  // namespace arche
