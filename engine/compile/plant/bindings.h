// Looks up the names of a system's `plant` block, and of the `plant.` lines in its keyframes. Only the model's side is
// checked: whether the plant has such a device or joint is for the plant to say when it starts.
#pragma once

#include <optional>

#include "engine/program/plant_bindings.h"

namespace arche {

struct Unit;

// Those of the system that the unit holds; nothing when it has no block. Faults go to the unit's diagnostics.
std::optional<PlantBindings> compileBindings(Unit& unit);

}  // namespace arche
