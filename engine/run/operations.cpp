#include "engine/run/operations.h"

namespace arche {
namespace {

bool keepsResult(Op op) { return op == Op::AddFloat || op == Op::SubtractFloat || op == Op::MultiplyFloat; }

Operation decoded(OperationCode code, Index n, Operand a, Operand b, Operand c) {
  return {code, spaceOf(a), spaceOf(b), spaceOf(c), n, offsetOf(a), offsetOf(b), offsetOf(c)};
}

// `last` is one of the instruction's two operands.
Operation chained(const Instruction& instruction, Operand last) {
  const bool isLeft = instruction.b == last;
  ChainedCode code = isLeft ? kSubtractFromLast : kSubtractLast;
  if (instruction.op == Op::AddFloat) code = kAddToLast;
  if (instruction.op == Op::MultiplyFloat) code = kMultiplyLast;
  return decoded(code, 0, instruction.a, last, isLeft ? instruction.c : instruction.b);
}

// Sums of products are most of what controllers and filters compute.
void joinProduct(Operation& product, const Operation& next) {
  const bool adds = next.code == kAddToLast;
  if (!adds && next.code != kSubtractLast) return;
  if (product.code == codeOf(Op::MultiplyFloat)) product.code = adds ? kAddProduct : kSubtractProduct;
  if (product.code == kMultiplyLast) product.code = adds ? kAddProductOfLast : kSubtractProductOfLast;
}

}  // namespace

std::vector<Operation> decodeOperations(std::span<const Instruction> code) {
  std::vector<bool> isJumpedTo(code.size());
  for (const Instruction& instruction : code) {
    if (instruction.op >= Op::Jump && instruction.op <= Op::CountUp) isJumpedTo[instruction.n] = true;
  }
  std::vector<Operation> operations;
  operations.reserve(code.size());
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& i = code[at];
    const bool follows = at > 0 && !isJumpedTo[at] && keepsResult(i.op) && keepsResult(code[at - 1].op);
    const bool chains = follows && (i.b == code[at - 1].a || i.c == code[at - 1].a);
    operations.push_back(chains ? chained(i, code[at - 1].a) : decoded(codeOf(i.op), i.n, i.a, i.b, i.c));
    if (i.op == Op::Send) operations.back().a = i.a;
    if (chains) joinProduct(operations[at - 1], operations[at]);
  }
  return operations;
}

}  // namespace arche
