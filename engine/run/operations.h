// The bytecode as the VM reads it: one Operation for each Instruction, with its operands taken apart.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/program/bytecode.h"

namespace arche {

// An Op's number, or one of the codes below.
using OperationCode = std::uint8_t;

constexpr OperationCode codeOf(Op op) { return static_cast<OperationCode>(op); }

// Float arithmetic on the result of the operation before, which the VM still has in a register. Reading it back from
// memory would take longer than the arithmetic. The other operand is `c`.
enum ChainedCode : OperationCode {
  kAddToLast = codeOf(Op::TouchNetwork) + 1,
  kMultiplyLast,
  kSubtractFromLast,
  kSubtractLast,
  // A multiplication that also does the addition or subtraction after it, whose other operand is that one's `c`. Both
  // still round, and both results are stored.
  kAddProduct,
  kSubtractProduct,
  kAddProductOfLast,
  kSubtractProductOfLast,
};

struct Operation {
  OperationCode code = 0;
  Space aSpace = Space::Frame;
  Space bSpace = Space::Frame;
  Space cSpace = Space::Frame;
  Index n = 0;
  Index a = 0;  // offsets in their spaces; a Send's `a` stays whole
  Index b = 0;
  Index c = 0;

  // For where the Instruction has a plain number in place of an operand.
  [[nodiscard]] Index plainC() const { return operand(cSpace, c); }
};

std::vector<Operation> decodeOperations(std::span<const Instruction> code);

}  // namespace arche
