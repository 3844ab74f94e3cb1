// What belongs to one island, by its numbers among a system's equations.
#pragma once

#include <vector>

#include "engine/compile/network/equations.h"

namespace arche {

struct IslandPlan {
  std::vector<Index> states;
  std::vector<Index> loops;
  std::vector<Index> conditions;
  std::vector<Index> constraints;  // the equations that index reduction has differentiated
  std::vector<Index> inputs;       // its delays, the gaps of its `der`s, and the actuators that its watchers have
  std::vector<Index> initialEquations;
  std::vector<Index> outputs;  // unknowns
  std::vector<Node> shares;    // of totals
  std::vector<Index> watchers;
};

}  // namespace arche
