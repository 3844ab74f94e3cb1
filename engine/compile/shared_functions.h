// The top-level functions. They have no part, so each is compiled once, and any component's code may call it.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// Before any component's code, and whether or not anything calls them.
void compileSharedFunctions(Unit& unit);

// These give null, or kNone, when no top-level function has the name. They throw `alreadyReported` when it has an error
// in its heading.
const FunctionDecl* findSharedFunction(Unit& unit, const Name& name);
// Its row of the Program's functions.
Index findSharedCode(Unit& unit, const Name& name);

// Throws when the code is a top-level function's. `deed` completes "it cannot ...".
void requirePart(const ComponentInfo& component, std::string_view deed, const Span& span);

}  // namespace arche
