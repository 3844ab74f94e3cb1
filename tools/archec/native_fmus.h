// Running an FMU and writing one both need machine code, so only the native archec can. wasm/archec/native_fmus.cpp has
// the answers of the npm package's.
#pragma once

#include "tools/archec/options.h"

namespace arche {

// What becomes of FMUs under `archec run`.
FmusAre fmusUnderRun();
// The model must have been built with its FMUs simulated.
LaunchFmus fmuLauncherOf(const Model& model, Time timeout);
// If this process was started to hold an FMU, it does that and never returns.
void hostFmuIfAsked(std::span<const char* const> arguments);

// `archec gen --target fmu`
int generateFmu(const GenOptions& options);

}  // namespace arche
