// The meaning of the pure instructions. The compiler folds constants with the same code that the VM runs.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "engine/base/maths.h"
#include "engine/program/bytecode.h"
#include "engine/program/maths_functions.h"

namespace arche {

enum class Fault : std::uint8_t {
  None,
  DivisionByZero,
  BadShift,
  NegativeShift,
  NotFinite,
  NotReal,
  TooLarge,
  Outgrown
};

// What went wrong in computing `b OP c`, for the user.
std::string describeFault(Fault fault, Slot b, Slot c);

// Truncates a finite float toward zero, wrapping to 64 bits.
inline Slot wrapToInt(double value) {
  constexpr double kTwoTo63 = 9223372036854775808.0;
  if (std::fabs(value) < kTwoTo63) return static_cast<Slot>(value);
  const auto magnitude = static_cast<std::uint64_t>(maths::fmod(std::fabs(value), 2 * kTwoTo63));
  return static_cast<Slot>(value < 0 ? 0 - magnitude : magnitude);
}

// As `fmod`, which takes a step for each bit of the quotient. JavaScript's `%` is mostly of whole numbers.
inline double remainderOf(double x, double y) {
  const auto isWhole = [](double number) {
    return std::fabs(number) < 0x1p62 && static_cast<double>(static_cast<Slot>(number)) == number;
  };
  if (y == 0 || !isWhole(x) || !isWhole(y)) return maths::fmod(x, y);
  return std::copysign(static_cast<double>(static_cast<Slot>(x) % static_cast<Slot>(y)), x);
}

// Python's arithmetic, where it takes more than a line (python_arithmetic.cpp and long_integers.cpp). No divisor is
// zero.
namespace python {

// The quotient must fit.
template <typename Integer>
constexpr Integer floorDivide(Integer dividend, Integer divisor) {
  const bool roundedUp = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (roundedUp ? 1 : 0);
}

template <typename Integer>
constexpr Integer modulo(Integer dividend, Integer divisor) {
  const Integer remainder = divisor == -1 ? 0 : dividend % divisor;
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

constexpr Fault shiftLeft(Slot& result, Slot value, Slot count) {
  if (count < 0) return Fault::NegativeShift;
  const auto bits = static_cast<unsigned>(count & 63);
  const auto shifted = static_cast<Slot>(static_cast<std::uint64_t>(value) << bits);
  if (count > 63 ? value != 0 : shifted >> bits != value) return Fault::Outgrown;
  result = shifted;
  return Fault::None;
}

double trueDivide(Slot dividend, Slot divisor);
// A float that compares with zero as the integer compares with `number`, with no rounding.
double exactOrder(Slot integer, bool isUnsigned, double number);
double floorDivide(double dividend, double divisor);
double modulo(double dividend, double divisor);
Fault power(Slot& result, double base, double exponent);
double roundToDigits(double value, Slot digits);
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
  constexpr Slot kLowest = std::numeric_limits<Slot>::min();
  Slot exact = 0;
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
    case Op::EqualFloat: return integer(x == y);
    case Op::UnequalFloat: return integer(x != y);
    case Op::LessFloat: return integer(x < y);
    case Op::AtMostFloat: return integer(x <= y);
    case Op::IntToFloat: return real(static_cast<double>(b));
    case Op::UnsignedToFloat: return real(static_cast<double>(ub));
    case Op::FloatToInt: return std::isfinite(x) ? integer(wrapToInt(x)) : Fault::NotFinite;
    case Op::NarrowFloat: return real(static_cast<float>(x));
#define ARCHE_COMPUTE_FUNCTION(name, op, formula, arguments, value) case Op::op: return real(value);
    ARCHE_MATHS_FUNCTIONS(ARCHE_COMPUTE_FUNCTION)
#undef ARCHE_COMPUTE_FUNCTION
    case Op::AddChecked: return __builtin_add_overflow(b, c, &exact) ? Fault::Outgrown : integer(exact);
    case Op::SubtractChecked: return __builtin_sub_overflow(b, c, &exact) ? Fault::Outgrown : integer(exact);
    case Op::MultiplyChecked: return __builtin_mul_overflow(b, c, &exact) ? Fault::Outgrown : integer(exact);
    case Op::ShiftLeftChecked: return python::shiftLeft(a, b, c);
    case Op::ShiftRightAny: return c < 0 ? Fault::NegativeShift : integer(b >> (uc > 63 ? 63 : uc));
    case Op::AbsChecked: return b == kLowest ? Fault::Outgrown : integer(b < 0 ? -b : b);
    case Op::TrueDivideInt: return c == 0 ? Fault::DivisionByZero : real(python::trueDivide(b, c));
    case Op::FloorDivideInt:
      if (b == kLowest && c == -1) return Fault::Outgrown;
      return c == 0 ? Fault::DivisionByZero : integer(python::floorDivide(b, c));
    case Op::ModuloInt: return c == 0 ? Fault::DivisionByZero : integer(python::modulo(b, c));
    case Op::FloorDivideFloat: return y == 0 ? Fault::DivisionByZero : real(python::floorDivide(x, y));
    case Op::ModuloFloat: return y == 0 ? Fault::DivisionByZero : real(python::modulo(x, y));
    case Op::PowerFloat: return python::power(a, x, y);
    case Op::OrderInt: return real(python::exactOrder(b, false, y));
    case Op::OrderUnsigned: return real(python::exactOrder(b, true, y));
    case Op::RoundEven: return real(std::rint(x));
    case Op::RoundDigits: return real(python::roundToDigits(x, c));
    // c is an array's length.
    case Op::FromEnd: return integer(b < 0 && static_cast<Slot>(ub + uc) >= 0 ? ub + uc : ub);
    // b is the result of a function of c.
    case Op::CheckDomain: return std::isfinite(x) || python::domainFault(x, y) == Fault::None ? real(x) : python::domainFault(x, y);
    case Op::DivideQuietly: return real(x / y);
    case Op::RemainderQuietly: return real(remainderOf(x, y));
    case Op::FloatToIntOrZero: return integer(std::isfinite(x) ? wrapToInt(x) : 0);
    case Op::Truncate: return real(std::trunc(x));
    // These rank -0 below 0.
    case Op::LeastFloat: return x == y ? integer(ub | uc) : real(y < x || std::isnan(y) ? y : x);
    case Op::GreatestFloat: return x == y ? integer(ub & uc) : real(y > x || std::isnan(y) ? y : x);
    // `Math.pow`, and `**`. JavaScript and C disagree on 1 to a power that is not finite.
    case Op::ScriptPow: return real(std::fabs(x) == 1 && !std::isfinite(y) ? std::nan("") : maths::pow(x, y));
    case Op::ScriptPower: return real(std::fabs(x) == 1 && !std::isfinite(y) ? std::nan("") : maths::quickJsPow(x, y));
    case Op::Hypot: return real(maths::hypot(x, y));
    case Op::Sinh: return real(maths::sinh(x));
    case Op::Cosh: return real(maths::cosh(x));
    case Op::Asinh: return real(maths::asinh(x));
    case Op::Acosh: return real(maths::acosh(x));
    case Op::Atanh: return real(maths::atanh(x));
    case Op::Expm1: return real(maths::expm1(x));
    case Op::Cbrt: return real(maths::cbrt(x));
    case Op::Log1p: return real(maths::log1p(x));
    case Op::Log2: return real(maths::log2(x));
    default: return Fault::None;
  }
  // clang-format on
}

// The same in one copy, for an `op` that is not a constant.
Fault computeAny(Op op, Slot& a, Slot b, Slot c);

}  // namespace arche
