// Typed register bytecode. An operand names a slot in one of four spaces, so `count += 1` on a part's variable is a
// single instruction. Code belongs to a component; every part of it runs that code on its own data.
#pragma once

#include <cstdint>

#include "engine/base/basics.h"
#include "engine/program/opcodes.h"

namespace arche {

enum class Space : std::uint8_t { Frame, Part, Constant, Message };

// The offset in slots, shifted over the space.
using Operand = std::uint32_t;

constexpr Operand operand(Space space, Index offset) { return offset << 2U | static_cast<Operand>(space); }
constexpr Space spaceOf(Operand at) { return static_cast<Space>(at & 3U); }
constexpr Index offsetOf(Operand at) { return at >> 2U; }
constexpr Operand shifted(Operand at, Index slots) { return at + (slots << 2U); }

// opcodes.h says what the four fields mean to each Op. An operand that it does not use is 0.
struct Instruction {
  Op op = Op::Return;
  Index n = 0;
  Operand a = 0;
  Operand b = 0;
  Operand c = 0;
};

}  // namespace arche
