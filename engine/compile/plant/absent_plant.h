// A system with a `plant` block also runs without its plant, but its sensors then say nothing. That would look like a
// fault of the model, so the absent plant is listed among what is not simulated.
#pragma once

#include "engine/compile/model.h"

namespace arche {

enum class PlantIs : bool { Absent, Present };

// The unit must hold a system.
void listAbsentPlant(Unit& unit);

}  // namespace arche
