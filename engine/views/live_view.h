// What the diagrams show at the present time. web/src/view/frame.ts declares the shapes of this JSON.
#pragma once

#include <cstddef>
#include <string>

#include "engine/replay/timeline.h"

namespace arche {

// A part's active states, last transitions and counts.
std::string describeMachine(const Run& run, Index part);

// Each part's first active leaf, or -1.
std::string describeOverview(const Run& run);

// The longest that any message can be on its way.
Time longestFlight(const Program& program);

// The messages on their way, and those sent from the event `firstFresh` on: the newest `most` of them.
std::string describeFlights(const Timeline& timeline, Time longest, EventNumber firstFresh, std::size_t most);

}  // namespace arche
