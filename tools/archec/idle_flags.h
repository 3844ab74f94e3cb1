// Warnings about flags of `sim` that would have no effect, so that nobody takes a run for one that they were part of.
#pragma once

#include <vector>

#include "engine/program/test_case.h"
#include "tools/archec/options.h"

namespace arche {

// Those that the command line alone shows.
void warnOfIdleFlags(const SimOptions& options);
// Those that the chosen cases make idle.
void warnOfIdleFlags(const SimOptions& options, const std::vector<TestCase>& cases);

}  // namespace arche
