// `--sweep`. The engine makes the runs and sums them up; this folder spreads them over threads and writes the result.
#pragma once

#include "tools/archec/options.h"
#include "tools/host/load.h"

namespace arche {

// Gives the exit status.
int runSweep(const LoadedModel& loaded, const SimOptions& options);

}  // namespace arche
