// How many slots each operand of a function may touch. For an array that follows from the checks on its index, so the
// function is read in order, top to bottom. The verifier holds the sizes to their spaces, and the code generator needs
// them to know what an instruction leaves alone.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "engine/program/verifier/bounds.h"

namespace arche::verifier {

// An instruction's `a`, `b` and `c`.
inline std::array<std::pair<FieldKind, Operand>, 3> operandFieldsOf(const Instruction& i) {
  const Opcode& opcode = opcodeOf(i.op);
  return {{{opcode.a, i.a}, {opcode.b, i.b}, {opcode.c, i.c}}};
}

// Any of its functions may throw a Violation.
class OperandSizes {
 public:
  // Beside the fields; 0 for one that is no operand.
  using Sizes = std::array<Wide, 3>;

  OperandSizes(const Program& program, const Function& function, const Component& component);

  // These three take each instruction in turn. The first gives the earliest that jumps to it, or kNone. For the second,
  // its plain numbers must be valid.
  Index arriveAt(Index position);
  [[nodiscard]] Sizes sizesOf(const Instruction& i) const;
  void pass(Index position, const Sizes& sizes);

  [[nodiscard]] Wide checkedBoundOf(Operand index) const;

 private:
  [[nodiscard]] Wide sizeOfOperand(FieldKind kind, std::size_t field, const Instruction& i) const;
  [[nodiscard]] std::optional<Wide> boundOf(Operand at) const;
  [[nodiscard]] std::optional<Wide> boundOfResult(const Instruction& i) const;

  const Program& program_;
  const Function& function_;
  const Component& component_;
  std::vector<Index> earliestJumps_;  // to each instruction
  Bounds bounds_;
};

}  // namespace arche::verifier
