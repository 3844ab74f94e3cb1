// Python's integers on their way through an expression that may pass 64 bits, as a hash does before its mask. A long
// is exact while it is small, and after that keeps its low bits, which are all that a mask needs. Asking for more
// than is known is a fault, so a result is Python's or there is none.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/program/long_instruction.h"
#include "engine/vm/arithmetic.h"

namespace arche::python {

// Sets `a` to `b OP c`, or leaves it and gives the fault. `a` may overlap the others.
Fault computeLong(LongInstruction instruction, Slot* a, const Slot* b, const Slot* c);

}  // namespace arche::python

namespace arche {

// Any pure instruction, or an Op::Long.
inline Fault compute(const Instruction& instruction, Slot* a, const Slot* b, const Slot* c) {
  if (instruction.op != Op::Long) return computeAny(instruction.op, *a, *b, *c);
  return python::computeLong(std::bit_cast<python::LongInstruction>(instruction.n), a, b, c);
}

}  // namespace arche
