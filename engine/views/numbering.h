// Views leave out the system among the parts and the root among the states, so their numbers are one lower than the
// Program's. Every number that passes between the two goes through here.
#pragma once

#include "engine/base/basics.h"

namespace arche {

constexpr Index toView(Index partOrState) { return partOrState == kNone ? kNone : partOrState - 1; }
constexpr Index fromView(Index partOrState) { return partOrState == kNone ? kNone : partOrState + 1; }

}  // namespace arche
