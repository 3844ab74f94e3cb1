// A system with a `plant` block runs against another program, against the built-in MuJoCo, or without its plant. In
// the last case its sensors say nothing. That would look like a fault of the model, so the absent plant is listed among
// what is not simulated.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/compile/model.h"
#include "engine/program/mujoco_wiring.h"
#include "engine/program/plant_bindings.h"

namespace arche {

// BuiltIn is Absent for a plant that is not MuJoCo's.
enum class PlantIs : std::uint8_t { Absent, Present, BuiltIn };

// Says whether the system that the unit holds is to run against the built-in MuJoCo, and lists a plant that is absent.
bool settlePlant(Unit& unit, PlantIs plant);

std::shared_ptr<const MujocoWiring> wireToMujoco(Unit& unit, const PlantBindings& bindings, std::string_view keyframe);

}  // namespace arche
