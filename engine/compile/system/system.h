// Builds one system from compiled components: its parts, their first values, links, routes and threads.
#pragma once

#include "engine/compile/model.h"
#include "engine/compile/unit.h"

namespace arche {

// Fills in the rest of `unit.program`, in place of any system that was built before.
void buildSystem(Unit& unit, const Selection& selection);
void checkEverySystem(Unit& unit);

// Whether any part of it has a body, a machine, an actuator or equations.
bool doesSomething(const Unit& unit, Index component);

}  // namespace arche
