// What the views show of a run beyond single values: lists, statistics, and who waits for what.
#pragma once

#include <string>

#include "engine/run/run.h"

namespace arche {

// A part's lists and the histograms of its statistics, as `Collections` in web/src/view/frame.ts.
std::string describeCollections(const Run& run, Index part);
// The suspended bodies, the locks and the deferred messages of the parts that have any, as `WaitsFrame` there.
std::string describeWaits(const Run& run);

}  // namespace arche
