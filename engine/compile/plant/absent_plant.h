// A `plant` block whose plant is absent is listed as not simulated.
#pragma once

#include "engine/compile/model.h"

namespace arche {

enum class PlantIs : bool { Absent, Present };

// `program` is a copy of the system that the unit built last.
void listAbsentPlant(Unit& unit, Program& program);

}  // namespace arche
