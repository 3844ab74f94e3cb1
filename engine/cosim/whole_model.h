// Compiles a model together with its plant blocks and test plans, which `Model` alone leaves as text.
#pragma once

#include <optional>
#include <vector>

#include "engine/cosim/absent_plant.h"
#include "engine/cosim/plans/plan_tree.h"

namespace arche {

struct BuiltSystem {
  Program program;
  std::vector<CaseDecl> cases;  // of the plans that concern this system
};

// Gives nothing when the model has any error.
std::optional<BuiltSystem> buildWholeModel(Model& model, const Selection& selection, PlantIs plant = PlantIs::Absent);

// Builds every system and every test case, for the model's diagnostics.
void checkWholeModel(Model& model);

}  // namespace arche
