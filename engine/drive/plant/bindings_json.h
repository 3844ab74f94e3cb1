// The bindings as a plant's side reads them. docs/plants.md describes the form. A plant applies the noise, range and
// gain itself and has no compiler, so each number comes with all of those worked out.
#pragma once

#include <string>

#include "engine/program/data_changes.h"
#include "engine/program/plant_bindings.h"

namespace arche {

// On one line. `file` stands in for the block's own.
std::string bindingsJson(const Program& program, const PlantBindings& bindings, const std::string& file,
                         const DataChanges& startChanges = {}, bool asksForPoses = false);

}  // namespace arche
