// The meaning of a network's formulas, for the compiler's folding and the solver alike.
#pragma once

#include "engine/base/maths.h"
#include "engine/program/maths_functions.h"
#include "engine/program/network.h"

namespace arche {

// Any formula but a sum, a table or a loop.
inline double applyFormula(Formula formula, double x, double y, double z) {
  // clang-format off
  switch (formula) {
    case Formula::Multiply: return x * y;
    case Formula::Divide: return x / y;
    case Formula::Remainder: return maths::fmod(x, y);
    case Formula::Less: return x < y ? 1 : 0;
    case Formula::AtMost: return x <= y ? 1 : 0;
    case Formula::Equal: return x == y ? 1 : 0;
    case Formula::Select: return x == 1 ? y : x == 0 ? z : z + x * (y - z);
#define ARCHE_APPLY_FUNCTION(name, op, formula, arguments, value) case Formula::formula: return (value);
    ARCHE_MATHS_FUNCTIONS(ARCHE_APPLY_FUNCTION)
#undef ARCHE_APPLY_FUNCTION
    default: return 0;
  }
  // clang-format on
}

}  // namespace arche
