// The parts that FMUs simulate. Only the native `archec run` can load one, so anywhere else they are listed as not
// simulated, and their outputs keep their first values.
#pragma once

#include "engine/compile/system/assembly.h"

namespace arche {

// Comes after the network is built.
void addFmus(Assembly& assembly, const std::vector<const DeploymentDecl*>& deployments, FmusAre fmus);

// For a component that is not there. If an `fmu` block was to declare it, this reports why it does not, and throws.
void blameFmuBlock(Unit& unit, const Name& component);

// `archec sim` takes a block whatever it holds, so what only `archec run` would refuse is a warning.
void warnOfFmuBlocks(Unit& unit);

}  // namespace arche
