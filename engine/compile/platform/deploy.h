// Gives an assembled system its threads, and with the platform on, its CPUs, buses, memories and faults.
#pragma once

#include <vector>

#include "engine/compile/system/assembly.h"

namespace arche {

// It also lists what is not simulated among them. The system's other such things must be listed already.
void deploy(Assembly& assembly, const std::vector<const DeploymentDecl*>& deployments, PlatformIs platform);

// Passes on as warnings what only `archec run` would find.
void warnOfRefusals(const Diagnostics& ofRun, Diagnostics& diagnostics);

}  // namespace arche
