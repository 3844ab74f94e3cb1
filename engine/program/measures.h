// The names of what the platform measures, such as `scan.worst` and `can0.load`. They join the names of names.h.
#pragma once

#include <vector>

#include "engine/program/names.h"

namespace arche {

// Every one that the Program has: its threads', then its CPUs', buses' and memories'. None with the platform off.
std::vector<NamedProbe> measuresOf(const Program& program);
// Those that `final` and a series hold: the measures if there is a platform, and `up` if parts may crash.
std::vector<NamedProbe> finalMeasures(const Program& program, bool hasFaults);
// All that `final` holds.
std::vector<NamedProbe> finalValues(const Program& program, bool hasFaults);
// `part.up`
Probe upProbe(Index part);

}  // namespace arche
