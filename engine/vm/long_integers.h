// Python's integers on their way through an expression that may pass 64 bits, as a hash does before its mask. A long
// is exact while it is small, and after that keeps its low bits, which are all that a mask needs. Asking for more
// than is known is a fault, so a result is Python's or there is none.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/vm/arithmetic.h"

namespace arche::python {

// 128 bits, low half first, then how many of them are known.
constexpr Index kLongSlots = 3;

// clang-format off
enum class LongOp : std::uint8_t {
  Keep,  // the left operand
  Add, Subtract, Multiply, Power, ShiftLeft, ShiftRight, And, Or, Xor, FloorDivide, Modulo, RoundDigits,
  TrueDivide,  // its result is always a float
};
// clang-format on

// How an operand is read, or a result written.
enum class LongForm : std::uint8_t {
  Signed,
  Unsigned,
  Long,
  Float,    // an operand only; it is truncated toward zero
  Bits,     // a result only: those of an int64 or a uint64, whichever holds it
  TypeTag,  // likewise: kInt64 if that holds it, else kUint64
};

// The `n` of an Op::Long.
struct LongInstruction {
  LongOp op = LongOp::Keep;
  LongForm result = LongForm::Long;
  LongForm left = LongForm::Long;
  LongForm right = LongForm::Signed;
};

// Sets `a` to `b OP c`, or leaves it and gives the fault. `a` may overlap the others.
Fault computeLong(LongInstruction instruction, Slot* a, const Slot* b, const Slot* c);

}  // namespace arche::python

namespace arche {

// Any pure instruction, or an Op::Long.
inline Fault compute(const Instruction& instruction, Slot* a, const Slot* b, const Slot* c) {
  if (instruction.op != Op::Long) return compute(instruction.op, *a, *b, *c);
  return python::computeLong(std::bit_cast<python::LongInstruction>(instruction.n), a, b, c);
}

}  // namespace arche
