// A complex number with only the plain formulas. The standard library's products and quotients call the compiler's
// run-time, which is slow, and rounds differently from one build to another.
#pragma once

#include <cmath>

namespace arche {

struct Complex {
  double real = 0;
  double imaginary = 0;

  friend Complex operator-(Complex a, Complex b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
  friend Complex operator-(Complex a) { return {-a.real, -a.imaginary}; }
  friend Complex operator+(Complex a, Complex b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
  friend Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  }
};

// Within a factor of the root of 2, which is enough for choosing pivots.
inline double magnitudeOf(Complex z) { return std::fabs(z.real) + std::fabs(z.imaginary); }
inline double magnitudeOf(double x) { return std::fabs(x); }

inline Complex inverseOf(Complex z) {
  // Scaling first keeps the squares in range.
  const double scale = 1 / magnitudeOf(z);
  const double real = z.real * scale;
  const double imaginary = z.imaginary * scale;
  const double factor = scale / (real * real + imaginary * imaginary);
  return {real * factor, -imaginary * factor};
}
inline double inverseOf(double x) { return 1 / x; }

}  // namespace arche
