// Follows each index from its check to its use.
#include "engine/program/verifier/operand_sizes.h"

#include <algorithm>
#include <bit>

#include "engine/program/drive_slots.h"
#include "engine/program/long_instruction.h"

namespace arche::verifier {
namespace {

// Anything larger is no offset, and the product of two could wrap.
std::optional<Wide> asBound(Wide number) { return number < kNone ? std::optional(number) : std::nullopt; }

}  // namespace

OperandSizes::OperandSizes(const Program& program, const Function& function, const Component& component)
    : program_(program),
      function_(function),
      component_(component),
      earliestJumps_(function.end - function.entry, kNone) {
  for (Index at = function.entry; at < function.end; ++at) {
    const Instruction& i = program.code[at];
    if (!isJump(i.op)) continue;
    const bool isForward = opcodeOf(i.op).n == FieldKind::Forward;
    if (i.n < function.entry || i.n >= function.end || (i.n > at) != isForward) throw Violation{"a jump's target", at};
    // A jump backwards counts as coming from the very start, so that no fact survives into a loop.
    Index& earliest = earliestJumps_[i.n - function.entry];
    earliest = std::min(earliest, isForward ? at : 0);
  }
}

Index OperandSizes::arriveAt(Index position) {
  const Index jumpedFrom = earliestJumps_[position - function_.entry];
  bounds_.forgetAfter(jumpedFrom);
  return jumpedFrom;
}

OperandSizes::Sizes OperandSizes::sizesOf(const Instruction& i) const {
  const auto fields = operandFieldsOf(i);
  Sizes sizes{};
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (isOperand(fields[field].first)) sizes[field] = sizeOfOperand(fields[field].first, field, i);
  }
  return sizes;
}

void OperandSizes::pass(Index position, const Sizes& sizes) {
  const Instruction& i = program_.code[position];
  const auto fields = operandFieldsOf(i);
  const std::optional<Wide> result = boundOfResult(i);
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const auto [kind, value] = fields[field];
    if (!isWritten(kind) || spaceOf(value) != Space::Frame) continue;
    bounds_.forgetFrame(offsetOf(value), offsetOf(value) + static_cast<Index>(sizes[field]));
  }
  if (result && spaceOf(i.a) == Space::Frame) bounds_.learn(i.a, *result, position + 1);

  // Nothing is learnt of a part's variable, which other bodies may change.
  if (i.op == Op::CheckIndex && spaceOf(i.b) != Space::Part) bounds_.learn(i.b, i.n - 1, position + 1);
  // A callee takes over the rest of the frame, and a suspended body keeps only its live slots.
  if (i.op == Op::Call) bounds_.forgetFrame(offsetOf(i.a) - 1, kNone);
  if (opcodeOf(i.op).n == FieldKind::LiveSlots) bounds_.forgetFrame(i.n, kNone);
  // TypeScript writes its result.
  if (i.op == Op::Script) bounds_.forgetFrame(0, kNone);
}

// `field` is 0 for a, 1 for b and 2 for c.
Wide OperandSizes::sizeOfOperand(FieldKind kind, std::size_t field, const Instruction& i) const {
  switch (kind) {
    case FieldKind::InBlock:
    case FieldKind::OutBlock:
      return i.n;
    case FieldKind::InArray:
    case FieldKind::OutArray:
      return checkedBoundOf(i.c) + i.n;
    case FieldKind::InLong:
    case FieldKind::OutLong: {
      const auto forms = std::bit_cast<python::LongInstruction>(i.n);
      return python::slotsOf(std::array{forms.result, forms.left, forms.right}[field]);
    }
    case FieldKind::Payload:
      return isSend(i.op) ? component_.ports[i.n].sends[i.a].size : program_.messages[i.n].size;
    case FieldKind::FormatValues:
      return program_.formats[i.n].size;
    case FieldKind::InPair:
    case FieldKind::InOutPair:
      return 2;
    case FieldKind::Drive:
      return kDriveSlots;
    case FieldKind::CalleeFrame:
      // The interpreter makes room for the callee's frame.
      return 0;
    default:
      return 1;
  }
}

std::optional<Wide> OperandSizes::boundOf(Operand at) const {
  if (spaceOf(at) != Space::Constant || offsetOf(at) >= program_.constants.size()) return bounds_.of(at);
  return asBound(static_cast<Wide>(program_.constants[offsetOf(at)]));
}

Wide OperandSizes::checkedBoundOf(Operand index) const {
  const std::optional<Wide> bound = boundOf(index);
  require(bound.has_value(), "an index that is not checked");
  return *bound;
}

std::optional<Wide> OperandSizes::boundOfResult(const Instruction& i) const {
  if (i.op == Op::ListPlace || i.op == Op::ListGrow || i.op == Op::ListShrink) return i.n - 1;
  if (i.op != Op::AddInt && i.op != Op::MultiplyInt) return std::nullopt;
  const std::optional<Wide> left = boundOf(i.b);
  const std::optional<Wide> right = boundOf(i.c);
  if (!left || !right) return std::nullopt;
  return asBound(i.op == Op::AddInt ? *left + *right : *left * *right);
}

}  // namespace arche::verifier
