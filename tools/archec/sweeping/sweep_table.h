// A sweep's result as a table, with a row for each point and case.
#pragma once

#include <string>

#include "engine/drive/experiments/sweep.h"

namespace arche {

std::string sweepText(const Sweep& sweep);
// With every digit. Durations are nanoseconds, as in JSON.
std::string sweepCsv(const Sweep& sweep);

}  // namespace arche
