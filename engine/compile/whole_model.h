// Compiles a model together with its plant blocks and test plans, which `Model` alone only parses.
#pragma once

#include <optional>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/compile/plant/absent_plant.h"

namespace arche {

struct BuiltSystem {
  Program program;
  std::vector<CheckedCase> cases;  // of the plans that concern this system
};

// Gives nothing when the model has any error.
std::optional<BuiltSystem> buildWholeModel(Model& model, const Selection& selection, PlantIs plant = PlantIs::Absent);

enum class CasesAre : bool { OnlyParsed, Compiled };

// Builds every system, for the model's diagnostics.
void checkWholeModel(Model& model, CasesAre cases = CasesAre::Compiled);

}  // namespace arche
