// Reads the durations and seeds that a user types, so that archec, the Webots bridge and the npm package take the same
// forms and refuse the rest in the same words. Each function throws a Refusal.
#pragma once

#include <cstdint>
#include <string>

#include "engine/base/basics.h"

namespace arche {

// A duration that fits in a run.
Time readRunTime(const std::string& text);
// The same, but not 0.
Time readPeriod(const std::string& text);
std::uint64_t readSeed(const std::string& text);

}  // namespace arche
