// A component's `stat`s.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

void declareStatistics(Unit& unit, ComponentInfo& info);
// Gives each average over time the function that observes its present value.
void compileSamplers(Unit& unit, ComponentInfo& info);

}  // namespace arche
