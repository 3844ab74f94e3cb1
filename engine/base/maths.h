// Maths functions that give the same bits natively and in WebAssembly. The engine calls these, never <cmath>'s, whose
// last bit depends on the C library. Exact operations (sqrt, floor, ceil, round, trunc, fabs) are safe from <cmath>.
// The sign and payload of a NaN depend on the processor, so nothing may read them.
#pragma once

namespace arche::maths {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);
double exp(double x);
double expm1(double x);
double log(double x);
double log1p(double x);
double log2(double x);
double log10(double x);
double cbrt(double x);
double atan2(double y, double x);
double pow(double base, double exponent);
// What QuickJS has for `**`. Its last bit may differ from that of `pow`.
double quickJsPow(double base, double exponent);
double hypot(double x, double y);
double fmod(double dividend, double divisor);

}  // namespace arche::maths
