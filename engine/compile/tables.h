// Turns each `table` into a row of the Program's tables, when it is first needed.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// The row of the Program's tables that the name means, or kNone. Throws `alreadyReported` for a table with an error.
Index findTable(Unit& unit, const Name& name);
// Throws unless the call has an argument for each axis.
void requireTableArguments(const Table& table, const Expr& call);

}  // namespace arche
