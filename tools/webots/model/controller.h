// Runs a model as a robot's controller, and prints its trace. It uses the same Harness as `archec sim`, with Webots as
// the plant.
#pragma once

#include <cstdint>

#include "tools/host/load.h"
#include "tools/host/trace_printer.h"
#include "tools/webots/model/webots_plant.h"

namespace arche::webots {

struct RunOptions {
  std::optional<std::uint64_t> seed;
  Time length = kLongestRun;
  TracePrinter::Style style;
};

// Goes on until the length is reached, Webots ends the controller or a signal comes. A rewind starts a new run.
// False when a run wrote an `error`; throws when the plant failed.
bool control(const LoadedModel& loaded, WebotsPlant& plant, const std::string& keyframe, const RunOptions& options);

}  // namespace arche::webots
