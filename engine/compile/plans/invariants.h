// Compiles the invariants that a system and its components declare. One in a component holds for each of its parts.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// The unit's Program must hold a system. Faults go to the unit's diagnostics.
void compileInvariants(Unit& unit);

}  // namespace arche
