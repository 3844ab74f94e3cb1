// The size of an actuator's response in a port's data. The tables are laid out by it, so it is known here; what the
// slots mean is the business of vm/actuator.h.
#pragma once

#include "engine/base/basics.h"

namespace arche {

constexpr Index kDriveSlots = 8;

}  // namespace arche
