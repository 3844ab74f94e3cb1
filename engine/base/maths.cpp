// Both builds compile these functions from musl's source, under names that cannot meet the C library's own.
#include "engine/base/maths.h"

#include <limits>

// musl's functions, renamed by cmake/musl_maths.cmake.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
double arche_musl_sin(double x);
double arche_musl_cos(double x);
double arche_musl_tan(double x);
double arche_musl_asin(double x);
double arche_musl_acos(double x);
double arche_musl_atan(double x);
double arche_musl_sinh(double x);
double arche_musl_cosh(double x);
double arche_musl_tanh(double x);
double arche_musl_asinh(double x);
double arche_musl_acosh(double x);
double arche_musl_atanh(double x);
double arche_musl_exp(double x);
double arche_musl_expm1(double x);
double arche_musl_log(double x);
double arche_musl_log1p(double x);
double arche_musl_log2(double x);
double arche_musl_log10(double x);
double arche_musl_cbrt(double x);
double arche_musl_atan2(double y, double x);
double arche_musl_pow(double base, double exponent);
double arche_quickjs_pow(double base, double exponent);
double arche_musl_hypot(double x, double y);
double arche_musl_fmod(double dividend, double divisor);
}
// NOLINTEND(readability-identifier-naming)

namespace arche::maths {

double sin(double x) { return arche_musl_sin(x); }
double cos(double x) { return arche_musl_cos(x); }
double tan(double x) { return arche_musl_tan(x); }
double asin(double x) { return arche_musl_asin(x); }
double acos(double x) { return arche_musl_acos(x); }
double atan(double x) { return arche_musl_atan(x); }
double sinh(double x) { return arche_musl_sinh(x); }
double cosh(double x) { return arche_musl_cosh(x); }
double tanh(double x) { return arche_musl_tanh(x); }
double asinh(double x) { return arche_musl_asinh(x); }
double atanh(double x) { return arche_musl_atanh(x); }
double exp(double x) { return arche_musl_exp(x); }
double expm1(double x) { return arche_musl_expm1(x); }
double log(double x) { return arche_musl_log(x); }
double log1p(double x) { return arche_musl_log1p(x); }
double log2(double x) { return arche_musl_log2(x); }
double log10(double x) { return arche_musl_log10(x); }
double cbrt(double x) { return arche_musl_cbrt(x); }
double atan2(double y, double x) { return arche_musl_atan2(y, x); }
double pow(double base, double exponent) { return arche_musl_pow(base, exponent); }
double quickJsPow(double base, double exponent) { return arche_quickjs_pow(base, exponent); }
double hypot(double x, double y) { return arche_musl_hypot(x, y); }
double fmod(double dividend, double divisor) { return arche_musl_fmod(dividend, divisor); }

// musl's gives a finite number for some large negative arguments.
double acosh(double x) { return x < 1 ? std::numeric_limits<double>::quiet_NaN() : arche_musl_acosh(x); }

}  // namespace arche::maths
