// What a Python body's text says before it is compiled: which names it binds, and which part of Python it keeps to.
#pragma once

#include <vector>

#include "engine/compile/unit.h"

namespace arche::python {

// Those that the statement itself binds, and not the statements in its blocks.
std::vector<Name> boundNames(const Statement& statement);
// Whether some statement in the block gives a new value to the local or the var that the expression starts from.
bool rebinds(const Block& block, const Expr& expr);

// Whether the body has nothing but what format 1 of models simulates: no collections, and no built-ins of theirs. Any
// other valid Python loaded as not simulated, whatever its names meant, and so has to go on loading.
bool keepsToFirstSubset(const Unit& unit, const ComponentInfo& component, const Block& block);

}  // namespace arche::python
