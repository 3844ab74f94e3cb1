// The field `n` of an Op::Long. Python's long integers need many operations, each on operands of several forms, so one
// opcode stands for them all and `n` says which. vm/long_integers.h gives their meaning.
#pragma once

#include <cstdint>

#include "engine/base/basics.h"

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

constexpr Index slotsOf(LongForm form) { return form == LongForm::Long ? kLongSlots : 1; }

}  // namespace arche::python
