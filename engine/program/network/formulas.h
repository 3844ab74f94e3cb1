// The meaning of a network's formulas, for the compiler's folding and the solver alike.
#pragma once

#include <cmath>

#include "engine/maths/maths.h"
#include "engine/program/network/network.h"

namespace arche {

// Any formula but a sum or a loop.
inline double applyFormula(Formula formula, double a, double b, double c) {
  // clang-format off
  switch (formula) {
    case Formula::Multiply: return a * b;
    case Formula::Divide: return a / b;
    case Formula::Remainder: return maths::fmod(a, b);
    case Formula::Min: return b < a ? b : a;
    case Formula::Max: return b > a ? b : a;
    case Formula::Pow: return maths::pow(a, b);
    case Formula::Atan2: return maths::atan2(a, b);
    case Formula::Less: return a < b ? 1 : 0;
    case Formula::AtMost: return a <= b ? 1 : 0;
    case Formula::Equal: return a == b ? 1 : 0;
    case Formula::Abs: return std::fabs(a);
    case Formula::Round: return std::round(a);
    case Formula::Floor: return std::floor(a);
    case Formula::Ceil: return std::ceil(a);
    case Formula::Sqrt: return std::sqrt(a);
    case Formula::Sin: return maths::sin(a);
    case Formula::Cos: return maths::cos(a);
    case Formula::Tan: return maths::tan(a);
    case Formula::Asin: return maths::asin(a);
    case Formula::Acos: return maths::acos(a);
    case Formula::Atan: return maths::atan(a);
    case Formula::Tanh: return maths::tanh(a);
    case Formula::Exp: return maths::exp(a);
    case Formula::Ln: return maths::log(a);
    case Formula::Log10: return maths::log10(a);
    case Formula::Select: return a != 0 ? b : c;
    default: return 0;
  }
  // clang-format on
}

}  // namespace arche
