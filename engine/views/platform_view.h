// What the views show of CPUs, buses and faults. web/src/view/platform.ts declares the shapes of this JSON.
#pragma once

#include <string>

#include "engine/base/json_writer.h"
#include "engine/replay/schedule.h"

namespace arche {

// Its lanes, buses and measurements, by name.
void writePlatform(JsonWriter& json, const Program& program);
// The parts that are crashed or frozen now, and the links that drop their messages.
std::string describeFaults(const Run& run);
// The tables that end `archec run`, as they stand now.
std::string describeTiming(const Run& run);
std::string describeSchedule(const Program& program, const Schedule& schedule);

}  // namespace arche
