// The meaning of the pure instructions. The compiler folds constants with the same code that the VM runs.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "engine/maths/maths.h"
#include "engine/program/bytecode.h"

namespace arche {

enum class Fault : std::uint8_t { None, DivisionByZero, BadShift, NotFinite, NotReal, TooLarge };

// What went wrong in computing `b OP c`, for the user.
std::string describeFault(Fault fault, Slot b, Slot c);

// Truncates a finite float toward zero, wrapping to 64 bits.
inline Slot wrapToInt(double value) {
  constexpr double kTwoTo63 = 9223372036854775808.0;
  if (std::fabs(value) < kTwoTo63) return static_cast<Slot>(value);
  const auto magnitude = static_cast<std::uint64_t>(maths::fmod(std::fabs(value), 2 * kTwoTo63));
  return static_cast<Slot>(value < 0 ? 0 - magnitude : magnitude);
}

// Python's arithmetic, where it takes more than a line (python_arithmetic.cpp). No divisor is zero.
namespace python {
double trueDivide(Slot dividend, Slot divisor);
Slot floorDivide(Slot dividend, Slot divisor);
Slot modulo(Slot dividend, Slot divisor);
double floorDivide(double dividend, double divisor);
double modulo(double dividend, double divisor);
// It wraps, as a product does.
std::uint64_t power(std::uint64_t base, std::uint64_t exponent);
Fault power(Slot& result, double base, double exponent);
double roundToDigits(double value, Slot digits);
Slot roundToDigits(Slot value, Slot digits);
// What Python's `math` makes of this result of a function of `argument`.
Fault domainFault(double result, double argument);
}  // namespace python

template <typename Number>
constexpr Slot threeWay(Number a, Number b) {
  return static_cast<Slot>(a > b) - static_cast<Slot>(a < b);
}

// Sets `a` to `b OP c`, or leaves it and gives the fault. With a constant `op`, inlining leaves one case.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table, with one line for each operation
[[gnu::always_inline]] inline Fault compute(Op op, Slot& a, Slot b, Slot c) {
  const auto ub = static_cast<std::uint64_t>(b);
  const auto uc = static_cast<std::uint64_t>(c);
  const double x = asFloat(b);
  const double y = asFloat(c);
  const auto integer = [&a](auto value) {
    a = static_cast<Slot>(value);
    return Fault::None;
  };
  const auto real = [&a](double value) {
    a = floatSlot(value);
    return Fault::None;
  };
  // clang-format off
  switch (op) {
    case Op::AddInt: return integer(ub + uc);
    case Op::SubtractInt: return integer(ub - uc);
    case Op::MultiplyInt: return integer(ub * uc);
    // Dividing the lowest integer by -1 would trap.
    case Op::DivideInt: return c == 0 ? Fault::DivisionByZero : integer(c == -1 ? static_cast<Slot>(0 - ub) : b / c);
    case Op::RemainderInt: return c == 0 ? Fault::DivisionByZero : integer(c == -1 ? 0 : b % c);
    case Op::DivideUnsigned: return c == 0 ? Fault::DivisionByZero : integer(ub / uc);
    case Op::RemainderUnsigned: return c == 0 ? Fault::DivisionByZero : integer(ub % uc);
    case Op::BitAnd: return integer(ub & uc);
    case Op::BitOr: return integer(ub | uc);
    case Op::BitXor: return integer(ub ^ uc);
    case Op::ShiftLeft: return uc > 63 ? Fault::BadShift : integer(ub << uc);
    case Op::ShiftRight: return uc > 63 ? Fault::BadShift : integer(b >> uc);
    case Op::ShiftRightUnsigned: return uc > 63 ? Fault::BadShift : integer(ub >> uc);
    case Op::AbsInt: return integer(b < 0 ? 0 - ub : ub);
    case Op::MinInt: return integer(c < b ? c : b);
    case Op::MaxInt: return integer(c > b ? c : b);
    case Op::MinUnsigned: return integer(uc < ub ? uc : ub);
    case Op::MaxUnsigned: return integer(uc > ub ? uc : ub);
    // c is the number of high bits to drop.
    case Op::WrapSigned: return integer(static_cast<Slot>(ub << (uc & 63U)) >> (uc & 63U));
    case Op::WrapUnsigned: return integer(ub << (uc & 63U) >> (uc & 63U));
    case Op::EqualInt: return integer(b == c);
    case Op::UnequalInt: return integer(b != c);
    case Op::LessInt: return integer(b < c);
    case Op::AtMostInt: return integer(b <= c);
    case Op::CompareUnsigned: return integer(threeWay(ub, uc));
    case Op::CompareUnsignedWithSigned: return integer(c < 0 ? 1 : threeWay(ub, uc));
    case Op::AddFloat: return real(x + y);
    case Op::SubtractFloat: return real(x - y);
    case Op::MultiplyFloat: return real(x * y);
    case Op::DivideFloat: return y == 0 ? Fault::DivisionByZero : real(x / y);
    case Op::RemainderFloat: return y == 0 ? Fault::DivisionByZero : real(maths::fmod(x, y));
    case Op::NegateFloat: return real(-x);
    case Op::AbsFloat: return real(std::fabs(x));
    case Op::MinFloat: return real(y < x || std::isnan(y) ? y : x);
    case Op::MaxFloat: return real(y > x || std::isnan(y) ? y : x);
    case Op::EqualFloat: return integer(x == y);
    case Op::UnequalFloat: return integer(x != y);
    case Op::LessFloat: return integer(x < y);
    case Op::AtMostFloat: return integer(x <= y);
    case Op::IntToFloat: return real(static_cast<double>(b));
    case Op::UnsignedToFloat: return real(static_cast<double>(ub));
    case Op::FloatToInt: return std::isfinite(x) ? integer(wrapToInt(x)) : Fault::NotFinite;
    case Op::NarrowFloat: return real(static_cast<float>(x));
    case Op::Round: return real(std::round(x));
    case Op::Floor: return real(std::floor(x));
    case Op::Ceil: return real(std::ceil(x));
    case Op::Sqrt: return real(std::sqrt(x));
    case Op::Sin: return real(maths::sin(x));
    case Op::Cos: return real(maths::cos(x));
    case Op::Tan: return real(maths::tan(x));
    case Op::Asin: return real(maths::asin(x));
    case Op::Acos: return real(maths::acos(x));
    case Op::Atan: return real(maths::atan(x));
    case Op::Atan2: return real(maths::atan2(x, y));
    case Op::Tanh: return real(maths::tanh(x));
    case Op::Exp: return real(maths::exp(x));
    case Op::Log10: return real(maths::log10(x));
    case Op::Ln: return real(maths::log(x));
    case Op::Pow: return real(maths::pow(x, y));
    case Op::TrueDivideInt: return c == 0 ? Fault::DivisionByZero : real(python::trueDivide(b, c));
    case Op::FloorDivideInt: return c == 0 ? Fault::DivisionByZero : integer(python::floorDivide(b, c));
    case Op::ModuloInt: return c == 0 ? Fault::DivisionByZero : integer(python::modulo(b, c));
    case Op::PowerInt: return integer(python::power(ub, uc));
    case Op::FloorDivideFloat: return y == 0 ? Fault::DivisionByZero : real(python::floorDivide(x, y));
    case Op::ModuloFloat: return y == 0 ? Fault::DivisionByZero : real(python::modulo(x, y));
    case Op::PowerFloat: return python::power(a, x, y);
    case Op::RoundEven: return real(std::rint(x));
    case Op::RoundDigits: return real(python::roundToDigits(x, c));
    case Op::RoundIntDigits: return integer(python::roundToDigits(b, c));
    // c is an array's length.
    case Op::FromEnd: return integer(b < 0 && b >= -c ? b + c : b);
    // b is the result of a function of c.
    case Op::CheckDomain: return std::isfinite(x) || python::domainFault(x, y) == Fault::None ? real(x) : python::domainFault(x, y);
    default: return Fault::None;
  }
  // clang-format on
}

}  // namespace arche
