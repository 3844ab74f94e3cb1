// How a network is to be solved: its `solver` blocks, and the settings such as `solver.step=1us` that override them.
#pragma once

#include "engine/compile/system/assembly.h"

namespace arche {

bool isForSolver(const Assembly& assembly, const Setting& setting);
// Fills in the Program's network, and gives whether it is to start steady.
bool readSolverSettings(Assembly& assembly);

}  // namespace arche
