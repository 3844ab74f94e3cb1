// A `plant` block as the built-in MuJoCo needs it. A page has no compiler, so all that the block says is worked out
// into numbers for the engine's side, and into one text for MuJoCo's.
#pragma once

#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// One number or bool of a message, and the device that it stands for.
struct BoundNumber {
  Index port = kNone;
  Index message = kNone;
  Index inPayload = 0;
  Index type = kNone;
  Index device = kNone;  // among the request's `sensors`, or its `actuators`
};

struct MujocoWiring {
  Index place = kNone;               // of the block
  std::vector<BoundNumber> sensors;  // those of one message are side by side, in the order of sending
  std::vector<BoundNumber> actuators;
  std::string request;  // JSON: see web/mujoco/rig.ts
};

}  // namespace arche
