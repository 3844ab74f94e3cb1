// Working memory that all the islands of a run share. Nothing in it bears on a later result.
#pragma once

#include <vector>

#include "engine/numerics/crossing.h"
#include "engine/vm/network/settler.h"

namespace arche {

struct SolverMemory {
  EvaluatorMemory evaluator;
  Settler settler;
  CrossingSearch search;
  NetworkPoint point;
  std::vector<Band> bands;
  Sample first;
  Sample last;
};

}  // namespace arche
