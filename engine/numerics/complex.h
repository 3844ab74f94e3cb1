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

// An entry of a real matrix beside that of a complex one of the same pattern and much the same sizes. One pass then
// factors or solves both, with the real one's pivots.
struct RealAndComplex {
  double real = 0;
  Complex complex;

  friend RealAndComplex operator-(const RealAndComplex& a) { return {-a.real, -a.complex}; }
  friend RealAndComplex operator-(const RealAndComplex& a, const RealAndComplex& b) {
    return {a.real - b.real, a.complex - b.complex};
  }
  friend RealAndComplex operator+(const RealAndComplex& a, const RealAndComplex& b) {
    return {a.real + b.real, a.complex + b.complex};
  }
  friend RealAndComplex operator*(const RealAndComplex& a, const RealAndComplex& b) {
    return {a.real * b.real, a.complex * b.complex};
  }
  // For solving with the real matrix alone.
  friend double operator*(const RealAndComplex& a, double b) { return a.real * b; }
};

inline double magnitudeOf(double x) { return std::fabs(x); }
inline double magnitudeOf(const RealAndComplex& x) { return std::fabs(x.real); }

inline double inverseOf(double x) { return 1 / x; }
inline Complex inverseOf(Complex z) {
  const auto inverse = [](Complex w, double scale) {
    const double factor = scale / (w.real * w.real + w.imaginary * w.imaginary);
    return Complex{w.real * factor, -w.imaginary * factor};
  };
  // Scaling keeps the squares in range, but it costs a second division.
  const double size = std::fabs(z.real) + std::fabs(z.imaginary);
  if (size > 1e-150 && size < 1e150) return inverse(z, 1);
  return inverse({z.real / size, z.imaginary / size}, 1 / size);
}
inline RealAndComplex inverseOf(const RealAndComplex& x) { return {1 / x.real, inverseOf(x.complex)}; }

}  // namespace arche
