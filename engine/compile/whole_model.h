// What a tool asks of the compiler: a system, or a check of them all, together with the plant blocks and test plans.
// Those two name things inside a built system, so they can only be checked after `instantiate`.
#pragma once

#include <optional>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/compile/plant/plant_choice.h"
#include "engine/program/plant_bindings.h"
#include "engine/program/tuning.h"

namespace arche {

// When the instance has errors, only its diagnostics are of use.
struct BuiltSystem {
  Instance instance;
  std::optional<PlantBindings> plant;
  std::vector<CheckedCase> cases;  // of the plans that concern this system
  ParamUses paramUses;
  std::shared_ptr<const MujocoWiring> mujoco;  // null unless the built-in MuJoCo is the plant
};

// The names in the cases are not looked up, so a wrong one stops only its own case, and only when that is run.
BuiltSystem buildWholeModel(const Model& model, const Selection& selection, PlantIs plant = PlantIs::Absent);

enum class CasesAre : bool { OnlyParsed, Compiled };

// Like `checkSystems`, with the faults of plant blocks and test plans besides.
Instance checkWholeModel(const Model& model, CasesAre cases = CasesAre::Compiled);

}  // namespace arche
