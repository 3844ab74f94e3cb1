// Typed register bytecode. An operand names a slot in one of four spaces, so `count += 1` on a part's variable is a
// single instruction. Code belongs to a component; every part of it runs that code on its own data.
#pragma once

#include <cstdint>

#include "engine/base/basics.h"

namespace arche {

enum class Space : std::uint8_t { Frame, Part, Constant, Message };

// The offset in slots, shifted over the space.
using Operand = std::uint32_t;

constexpr Operand operand(Space space, Index offset) { return offset << 2U | static_cast<Operand>(space); }
constexpr Space spaceOf(Operand at) { return static_cast<Space>(at & 3U); }
constexpr Index offsetOf(Operand at) { return at >> 2U; }
constexpr Operand shifted(Operand at, Index slots) { return at + (slots << 2U); }

// a = b OP c, or a = OP b. `compute` in arithmetic.h gives their meaning, to the compiler and the VM alike.
// The last three lines are Python's.
// clang-format off
#define ARCHE_PURE_OPS(X) \
  X(AddInt) X(SubtractInt) X(MultiplyInt) X(DivideInt) X(RemainderInt) X(DivideUnsigned) X(RemainderUnsigned) \
  X(BitAnd) X(BitOr) X(BitXor) X(ShiftLeft) X(ShiftRight) X(ShiftRightUnsigned) \
  X(AbsInt) X(MinInt) X(MaxInt) X(MinUnsigned) X(MaxUnsigned) X(WrapSigned) X(WrapUnsigned) \
  X(EqualInt) X(UnequalInt) X(LessInt) X(AtMostInt) X(CompareUnsigned) X(CompareUnsignedWithSigned) \
  X(AddFloat) X(SubtractFloat) X(MultiplyFloat) X(DivideFloat) X(RemainderFloat) X(NegateFloat) \
  X(AbsFloat) X(MinFloat) X(MaxFloat) X(EqualFloat) X(UnequalFloat) X(LessFloat) X(AtMostFloat) \
  X(IntToFloat) X(UnsignedToFloat) X(FloatToInt) X(NarrowFloat) X(Round) X(Floor) X(Ceil) X(Sqrt) \
  X(Sin) X(Cos) X(Tan) X(Asin) X(Acos) X(Atan) X(Atan2) X(Tanh) X(Exp) X(Log10) X(Ln) X(Pow) \
  X(AddChecked) X(SubtractChecked) X(MultiplyChecked) X(ShiftLeftChecked) X(ShiftRightAny) X(AbsChecked) \
  X(TrueDivideInt) X(FloorDivideInt) X(ModuloInt) X(FloorDivideFloat) X(ModuloFloat) X(PowerFloat) \
  X(OrderInt) X(OrderUnsigned) X(RoundEven) X(RoundDigits) X(FromEnd) X(CheckDomain)
// clang-format on

// Below, `n` is a plain number; a, b and c are operands unless said otherwise.
enum class Op : std::uint8_t {
#define ARCHE_NAME_OP(name) name,
  ARCHE_PURE_OPS(ARCHE_NAME_OP)
#undef ARCHE_NAME_OP

      Move,    // a = b
  Copy,        // n slots from b to a
  Clear,       // n slots at a
  CheckIndex,  // fails unless 0 <= b < n
  LoadAt,      // n slots from b + c to a
  StoreAt,     // n slots from b to a + c
  Long,        // a = b OP c, on Python's long integers; n is a python::LongInstruction

  Jump,               // forwards, to n
  JumpIf,             // to n if b
  JumpUnless,         // to n unless b
  JumpUnlessMessage,  // to n unless the job's message is number c
  Loop,               // backwards, to n, burning fuel
  CountUp,            // a += 1, then backwards to n while a < b
  Call,               // function n, whose frame starts at a; the slot before it keeps the way back
  Return,
  // Starts or resumes TypeScript function n, whose task is kept at a, the frame's last slot. A plain 1 in c says that
  // it may change JavaScript's globals.
  Script,
  Fail,  // a run-time error whose text is string n

  Wait,   // for b; the frame's first n slots are live
  Goto,   // state number c; the frame's first n slots are live
  Send,   // payload b as entry number a of the `sends` of the component's port n, on its element c
  Reply,  // payload b as message n
  Log,    // format n, with its values at b
  Note,   // writes the note of unsimulated thing n, once

  Format,          // a = the string of format n, with its values at b
  CompareStrings,  // a = -1, 0 or 1
  StringLength,    // a = the characters in b
  Now,             // a = the time
  PortIndex,       // a = the element of the port array that the job's message came by
  Uniform,         // a = the next draw from the stream at b
  Gauss,           // likewise, normally distributed
  Output,          // a = the present output of the actuator drive at b
  ReadNetwork,     // brings the parts' quantities and signals up to now
  TouchNetwork,    // follows a store to a variable that equations read
};

struct Instruction {
  Op op = Op::Return;
  Index n = 0;
  Operand a = 0;
  Operand b = 0;
  Operand c = 0;
};

}  // namespace arche
