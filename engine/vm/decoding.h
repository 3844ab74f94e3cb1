// The bytecode as the interpreter reads it. Taking operands apart once, before the run, spares each instruction a shift
// and a mask for every operand. There is one decoded instruction for each of the Program's, at the same position.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/program/program.h"

namespace arche::vm {

// An Op's number, or kProbed.
using Handler = std::uint8_t;

constexpr Handler handlerOf(Op op) { return static_cast<Handler>(op); }

// The interpreter tells its host of the operands first.
constexpr Handler kProbed = kOpcodes.size();

struct DecodedInstruction {
  Handler handler = 0;
  Space aSpace = Space::Frame;
  Space bSpace = Space::Frame;
  Space cSpace = Space::Frame;
  Index n = 0;  // for a Send, the outlet of its port's first element
  Index a = 0;  // offsets in their spaces
  Index b = 0;
  Index c = 0;

  // For where the Instruction has a plain number in place of an operand.
  [[nodiscard]] Index plainC() const { return operand(cSpace, c); }
};

// Whether the host hears of each instruction that compares floats, or whose result turns or jumps as they move.
enum class Probing : bool { Off, On };

std::vector<DecodedInstruction> decode(const Program& program, Probing probing);

}  // namespace arche::vm
