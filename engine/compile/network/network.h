// The equation compiler's two doors: a component's physical side, and a system's network.
#pragma once

#include "engine/compile/system/assembly.h"

namespace arche {

void declarePhysicalPorts(Unit& unit, ComponentInfo& info);
// Also finds the vars that equations read, so it comes before the component's bodies.
void checkEquations(Unit& unit, ComponentInfo& info);

void buildNetwork(Assembly& assembly);

}  // namespace arche
