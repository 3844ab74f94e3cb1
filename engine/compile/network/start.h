// An island at time 0.
#pragma once

#include "engine/compile/network/island_writer.h"

namespace arche {

// For the island that the writer has just written. Throws a SourceError when it has no start.
void findStart(Assembly& assembly, Equations& equations, IslandWriter& writer, const IslandPlan& plan, bool isSteady);

}  // namespace arche
