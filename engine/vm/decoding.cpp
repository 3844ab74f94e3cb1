// Takes operands apart, finds the outlet of each send, and fuses neighbours: float instructions where no jump leads
// between them, and an integer comparison with its branch.
#include "engine/vm/decoding.h"

#include "engine/program/entry_points.h"
#include "engine/vm/float_shapes.h"

namespace arche::vm {
namespace {

bool keepsResult(Op op) { return op == Op::AddFloat || op == Op::SubtractFloat || op == Op::MultiplyFloat; }

DecodedInstruction decoded(Handler handler, Index n, Operand a, Operand b, Operand c) {
  return {handler, spaceOf(a), spaceOf(b), spaceOf(c), n, offsetOf(a), offsetOf(b), offsetOf(c)};
}

// `last` is one of the instruction's two operands.
DecodedInstruction fusedWithLast(const Instruction& instruction, Operand last) {
  const bool isLeft = instruction.b == last;
  FusedHandler handler = isLeft ? kSubtractFromLast : kSubtractLast;
  if (instruction.op == Op::AddFloat) handler = kAddToLast;
  if (instruction.op == Op::MultiplyFloat) handler = kMultiplyLast;
  return decoded(handler, 0, instruction.a, last, isLeft ? instruction.c : instruction.b);
}

// Sums of products are most of what controllers and filters compute.
void joinProduct(DecodedInstruction& product, const DecodedInstruction& next) {
  const bool adds = next.handler == kAddToLast;
  if (!adds && next.handler != kSubtractLast) return;
  if (product.handler == handlerOf(Op::MultiplyFloat)) product.handler = adds ? kAddProduct : kSubtractProduct;
  if (product.handler == kMultiplyLast) product.handler = adds ? kAddProductOfLast : kSubtractProductOfLast;
}

// The branch stays in its place, for a jump that leads straight to it.
void joinBranch(DecodedInstruction& comparison) {
  if (comparison.handler == handlerOf(Op::EqualInt)) comparison.handler = kJumpUnlessEqual;
  if (comparison.handler == handlerOf(Op::UnequalInt)) comparison.handler = kJumpUnlessUnequal;
  if (comparison.handler == handlerOf(Op::LessInt)) comparison.handler = kJumpUnlessLess;
  if (comparison.handler == handlerOf(Op::AtMostInt)) comparison.handler = kJumpUnlessAtMost;
}

void findOutlets(const Program& program, std::vector<DecodedInstruction>& code) {
  const std::vector<Index> owners = ownersOf(program, entryPointsOf(program));
  for (Index function = 0; function < owners.size(); ++function) {
    if (owners[function] == kNone) continue;
    for (Index at = program.functions[function].entry; at < program.functions[function].end; ++at) {
      const Instruction& i = program.code[at];
      if (isSend(i.op)) code[at].n = program.components[owners[function]].ports[i.n].outletOf(i.a, 0);
    }
  }
}

}  // namespace

std::vector<DecodedInstruction> decode(const Program& program, Probing probing) {
  const std::vector<Instruction>& code = program.code;
  std::vector<bool> isJumpedTo(code.size());
  for (const Instruction& instruction : code) {
    if (isJump(instruction.op)) isJumpedTo[instruction.n] = true;
  }
  std::vector<DecodedInstruction> result;
  result.reserve(code.size());
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& i = code[at];
    const bool follows = at > 0 && !isJumpedTo[at] && keepsResult(i.op) && keepsResult(code[at - 1].op);
    const bool chains = follows && (i.b == code[at - 1].a || i.c == code[at - 1].a);
    result.push_back(chains ? fusedWithLast(i, code[at - 1].a) : decoded(handlerOf(i.op), i.n, i.a, i.b, i.c));
    if (probing == Probing::On && shapeOf(i.op) != FloatShape::Smooth) result[at].handler = kProbed;
    if (chains) joinProduct(result[at - 1], result[at]);
    if (at > 0 && i.op == Op::JumpUnless && i.b == code[at - 1].a) joinBranch(result[at - 1]);
  }
  findOutlets(program, result);
  return result;
}

}  // namespace arche::vm
