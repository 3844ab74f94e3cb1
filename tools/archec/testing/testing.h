// The parts of `archec sim` that run test cases. The engine compiles, runs and judges them; this folder chooses them,
// spreads them over threads and reports. Each function gives the exit status.
#pragma once

#include "tools/archec/options.h"
#include "tools/host/load.h"

namespace arche {

// Those of --case, or all. A model with no plan has its plain run, if something can go wrong in that.
std::vector<const CheckedCase*> casesAskedFor(const LoadedModel& loaded, const SimOptions& options);

// `--test`
int runTests(const LoadedModel& loaded, const SimOptions& options);
// `--case` alone: the case's trace, then its verdict on standard error.
int traceCase(const LoadedModel& loaded, const SimOptions& options);

}  // namespace arche
