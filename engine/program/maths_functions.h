// The built-in functions of floats. Bodies, constants and equations all take their meaning from this one table.
#pragma once

#include <cmath>

#include "engine/base/maths.h"

// Each row has the name, the Op, the Formula, the number of arguments, and the value for the arguments x and y.
// clang-format off
#define ARCHE_MATHS_FUNCTIONS(X) \
  X("abs", AbsFloat, Abs, 1, std::fabs(x)) \
  X("min", MinFloat, Min, 2, y < x || std::isnan(y) ? y : x) \
  X("max", MaxFloat, Max, 2, y > x || std::isnan(y) ? y : x) \
  X("round", Round, Round, 1, std::round(x)) \
  X("floor", Floor, Floor, 1, std::floor(x)) \
  X("ceil", Ceil, Ceil, 1, std::ceil(x)) \
  X("sqrt", Sqrt, Sqrt, 1, std::sqrt(x)) \
  X("sin", Sin, Sin, 1, maths::sin(x)) \
  X("cos", Cos, Cos, 1, maths::cos(x)) \
  X("tan", Tan, Tan, 1, maths::tan(x)) \
  X("asin", Asin, Asin, 1, maths::asin(x)) \
  X("acos", Acos, Acos, 1, maths::acos(x)) \
  X("atan", Atan, Atan, 1, maths::atan(x)) \
  X("atan2", Atan2, Atan2, 2, maths::atan2(x, y)) \
  X("tanh", Tanh, Tanh, 1, maths::tanh(x)) \
  X("exp", Exp, Exp, 1, maths::exp(x)) \
  X("log10", Log10, Log10, 1, maths::log10(x)) \
  X("ln", Ln, Ln, 1, maths::log(x)) \
  X("pow", Pow, Pow, 2, maths::pow(x, y))
// clang-format on
