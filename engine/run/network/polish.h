// An implicit step interpolates the loops' unknowns. Solving the loops again makes their equations hold to the last
// digits.
#pragma once

#include <vector>

#include "engine/vm/network/evaluator.h"

namespace arche {

// A voltage between blocking diodes can magnify the slightest error of a state, and there the interpolated value is the
// better one. So when solving would move an unknown far, this leaves `values` alone and gives false.
bool polishLoops(const Evaluator& evaluator, const ErrorScale& scale, std::vector<double>& values,
                 std::vector<double>& scratch);

}  // namespace arche
