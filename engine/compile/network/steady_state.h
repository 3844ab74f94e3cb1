// Brings an island to rest, with time and its inputs as they are at the start.
#pragma once

#include "engine/vm/network/settler.h"

namespace arche {

// Gives a state that finds no rest, or kNone. One that no rate depends on, such as a shaft's angle, stays as it is.
// `zeroAt` is where the constant 0 lies among the values.
Index bringToRest(const Evaluator& evaluator, NetworkPoint& point, Index zeroAt);

}  // namespace arche
