// Keeps the outputs of `sim` from destroying what it reads, or each other.
#pragma once

#include "tools/archec/options.h"
#include "tools/host/load.h"

namespace arche {

// Throws a Refusal, before anything is written.
void refuseOverwriting(const LoadedModel& loaded, const SimOptions& options);
// The same, for one output and the files of a model.
void refuseOverwriting(const std::vector<std::string>& paths, const std::string& output);

}  // namespace arche
