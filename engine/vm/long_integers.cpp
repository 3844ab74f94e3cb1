// The operations on Python's long integers. Each works out the low bits, and how many of them can still be trusted.
#include "engine/vm/long_integers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/program/types.h"

namespace arche::python {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

constexpr int kLongBits = 128;
constexpr int kExactly = kLongBits + 1;
// An exact value has at most this many bits beside its sign, so the sum of two cannot overflow.
constexpr int kExactBits = 126;

int widthOf(Uint128 bits) {
  const auto high = static_cast<std::uint64_t>(bits >> 64U);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(bits)));
}

struct Long {
  Uint128 bits = 0;
  int known = kExactly;  // or the number of low bits that are right

  static Long of(Int128 value) { return {static_cast<Uint128>(value)}; }

  [[nodiscard]] bool isExact() const { return known == kExactly; }
  [[nodiscard]] Int128 value() const { return static_cast<Int128>(bits); }
  [[nodiscard]] Uint128 size() const { return value() < 0 ? 0 - bits : bits; }
  [[nodiscard]] int width() const { return isExact() ? widthOf(size()) : kLongBits; }
  [[nodiscard]] bool isNatural() const { return isExact() && value() >= 0; }
  [[nodiscard]] bool isPowerOfTwo() const { return isNatural() && bits != 0 && (bits & (bits - 1)) == 0; }
  [[nodiscard]] bool fitsSigned() const { return isExact() && value() == static_cast<Slot>(bits); }
  [[nodiscard]] bool fitsUnsigned() const { return isExact() && bits >> 64U == 0; }
  // 2 ** 64 itself is let through, since dividing by it is how a hash becomes a fraction.
  [[nodiscard]] bool canDivide() const { return isExact() && size() <= Uint128{1} << 64U; }
};

// The result of an operation whose low bits depend only on its operands' low bits.
Long ringResult(Uint128 bits, const Long& x, const Long& y, bool mayHaveWrapped = false) {
  const Long result{bits, std::min(x.known, y.known)};
  return result.isExact() && (mayHaveWrapped || result.width() > kExactBits) ? Long{bits, kLongBits} : result;
}

Long product(const Long& x, const Long& y) {
  return ringResult(x.bits * y.bits, x, y, x.width() + y.width() >= kLongBits);
}

Long raised(Long base, Uint128 exponent) {
  Long result = Long::of(1);
  for (; exponent != 0; exponent >>= 1U, base = product(base, base)) {
    if ((exponent & 1U) != 0) result = product(result, base);
  }
  return result;
}

Long shiftedLeft(const Long& x, int count) {
  if (x.isExact() && x.bits == 0) return x;
  const Uint128 bits = count < kLongBits ? x.bits << static_cast<unsigned>(count) : 0;
  return {bits, x.isExact() && x.width() + count <= kExactBits ? kExactly : std::min(x.known + count, kLongBits)};
}

Long shiftedRight(const Long& x, int count) {
  return {static_cast<Uint128>(x.value() >> static_cast<unsigned>(std::min(count, kLongBits - 1))),
          x.isExact() ? kExactly : std::max(x.known - count, 0)};
}

Long masked(const Long& x, const Long& y) {
  const bool keepsOnlyKnownBits = (y.isNatural() && y.width() <= x.known) || (x.isNatural() && x.width() <= y.known);
  return keepsOnlyKnownBits ? Long{x.bits & y.bits} : ringResult(x.bits & y.bits, x, y);
}

Long roundedToDigits(const Long& x, Int128 digits) {
  constexpr Int128 kMostZeros = 20;
  if (digits >= 0) return x;
  if (digits < -kMostZeros) return {};
  const Uint128 unit = raised(Long::of(10), static_cast<Uint128>(-digits)).bits;
  const Uint128 units = x.size() / unit;
  const Uint128 rest = x.size() % unit;
  const bool roundsUp = rest > unit / 2 || (rest == unit / 2 && units % 2 == 1);
  const Uint128 rounded = (units + (roundsUp ? 1 : 0)) * unit;
  return {x.value() < 0 ? 0 - rounded : rounded};
}

// Past 2^53, making floats of the two first would round twice, so this divides bit by bit.
double quotientOf(const Long& x, const Long& y) {
  constexpr std::uint64_t kLargestExact = std::uint64_t{1} << 53U;
  const Uint128 bottom = y.size();
  Uint128 quotient = x.size() / bottom;
  Uint128 remainder = x.size() % bottom;
  int exponent = 0;
  for (; x.bits != 0 && quotient < 4 * kLargestExact; --exponent) {
    remainder *= 2;
    quotient = 2 * quotient + (remainder >= bottom ? 1 : 0);
    if (remainder >= bottom) remainder -= bottom;
  }
  const double result = std::ldexp(static_cast<double>(quotient | (remainder == 0 ? 0U : 1U)), exponent);
  return (x.value() < 0) == (y.value() < 0) ? result : -result;
}

Fault divide(LongOp op, Long& result, const Long& x, const Long& y) {
  if (y.isExact() && y.bits == 0) return Fault::DivisionByZero;
  if (y.isPowerOfTwo() && op != LongOp::TrueDivide) {
    result = op == LongOp::Modulo ? masked(x, {y.bits - 1}) : shiftedRight(x, y.width() - 1);
    return Fault::None;
  }
  if (!x.canDivide() || !y.canDivide()) return Fault::Outgrown;
  if (op == LongOp::TrueDivide) {
    result = Long::of(floatSlot(quotientOf(x, y)));
  } else if (op == LongOp::FloorDivide) {
    result = Long::of(floorDivide(x.value(), y.value()));
  } else {
    // Dividing in 128 bits is slow, and this is the `(i + 1) % n` of every ring buffer.
    const bool isShort = x.fitsSigned() && y.fitsSigned();
    result =
        Long::of(isShort ? modulo(static_cast<Slot>(x.bits), static_cast<Slot>(y.bits)) : modulo(x.value(), y.value()));
  }
  return Fault::None;
}

Fault shift(LongOp op, Long& result, const Long& x, const Long& y) {
  if (!y.isNatural()) return y.isExact() ? Fault::NegativeShift : Fault::Outgrown;
  const auto count = static_cast<int>(std::min<Uint128>(y.bits, kLongBits));
  result = op == LongOp::ShiftLeft ? shiftedLeft(x, count) : shiftedRight(x, count);
  return Fault::None;
}

Fault operate(LongOp op, Long& result, const Long& x, const Long& y) {
  const auto give = [&result](const Long& value) {
    result = value;
    return Fault::None;
  };
  // clang-format off
  switch (op) {
    case LongOp::Keep: return give(x);
    case LongOp::Add: return give(ringResult(x.bits + y.bits, x, y));
    case LongOp::Subtract: return give(ringResult(x.bits - y.bits, x, y));
    case LongOp::Multiply: return give(product(x, y));
    case LongOp::And: return give(masked(x, y));
    case LongOp::Or: return give(ringResult(x.bits | y.bits, x, y));
    case LongOp::Xor: return give(ringResult(x.bits ^ y.bits, x, y));
    case LongOp::Power: return y.isNatural() ? give(raised(x, y.bits)) : Fault::Outgrown;
    case LongOp::RoundDigits: return x.isExact() ? give(roundedToDigits(x, y.value())) : Fault::Outgrown;
    case LongOp::ShiftLeft:
    case LongOp::ShiftRight: return shift(op, result, x, y);
    default: return divide(op, result, x, y);
  }
  // clang-format on
}

Long truncated(double value) {
  constexpr int kDigits = 53;
  if (std::fabs(value) < 0x1p63) return Long::of(static_cast<Slot>(value));
  int exponent = 0;
  const auto digits = static_cast<Slot>(std::ldexp(std::frexp(value, &exponent), kDigits));
  return shiftedLeft(Long::of(digits), exponent - kDigits);
}

Long readLong(LongForm form, const Slot* slots) {
  const auto low = static_cast<std::uint64_t>(slots[0]);
  if (form == LongForm::Signed) return Long::of(slots[0]);
  if (form == LongForm::Unsigned) return {low};
  if (form == LongForm::Float) return truncated(asFloat(slots[0]));
  // The verifier cannot know that the slots hold a long.
  const auto known = static_cast<int>(std::clamp<Slot>(slots[2], 0, kExactly));
  return {Uint128{static_cast<std::uint64_t>(slots[1])} << 64U | low, known};
}

Fault writeLong(LongForm form, Slot* slots, const Long& x) {
  if (form == LongForm::Long) {
    slots[1] = static_cast<Slot>(x.bits >> 64U);
    slots[2] = x.known;
  } else if (!(form != LongForm::Unsigned && x.fitsSigned()) && !(form != LongForm::Signed && x.fitsUnsigned())) {
    return Fault::Outgrown;
  }
  slots[0] = form == LongForm::TypeTag ? Slot{x.fitsSigned() ? kInt64 : kUint64} : static_cast<Slot>(x.bits);
  return Fault::None;
}

}  // namespace

Fault computeLong(LongInstruction instruction, Slot* a, const Slot* b, const Slot* c) {
  if (instruction.left == LongForm::Float && !std::isfinite(asFloat(*b))) return Fault::NotFinite;
  Long result;
  const Fault fault = operate(instruction.op, result, readLong(instruction.left, b), readLong(instruction.right, c));
  return fault == Fault::None ? writeLong(instruction.result, a, result) : fault;
}

double trueDivide(Slot dividend, Slot divisor) {
  constexpr Uint128 kLargestExact = Uint128{1} << 53U;
  const Long x = Long::of(dividend);
  const Long y = Long::of(divisor);
  const bool areFloats = x.size() <= kLargestExact && y.size() <= kLargestExact;
  return areFloats ? static_cast<double>(dividend) / static_cast<double>(divisor) : quotientOf(x, y);
}

// Rounding never carries an integer past a float, so only a tie needs a closer look.
double exactOrder(Slot integer, bool isUnsigned, double number) {
  const double near =
      isUnsigned ? static_cast<double>(static_cast<std::uint64_t>(integer)) : static_cast<double>(integer);
  if (near != number) return near - number;
  const Long exact = readLong(isUnsigned ? LongForm::Unsigned : LongForm::Signed, &integer);
  return static_cast<double>(threeWay(exact.value(), truncated(number).value()));
}

}  // namespace arche::python
