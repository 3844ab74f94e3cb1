// A part that an FMU simulates. Its outputs stand first in its data, and the network takes them as it does a var.
#pragma once

#include <vector>

#include "engine/base/basics.h"

namespace arche {

struct FmuPart {
  Index part = kNone;
  Time step = 0;
  double tolerance = 0;  // 0 leaves it to the FMU
  // The outputs whose first values the model has written, or has worked into its own start.
  std::vector<Index> assumedOutputs;
};

}  // namespace arche
