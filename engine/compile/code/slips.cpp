// `1 / 2` and `x ^ 2` are fine as integers, and almost surely slips where a float is wanted. So a Value remembers the
// operation that it came from, and the warning is given only when it becomes a float.
#include "engine/compile/code/slips.h"

#include <algorithm>
#include <string>

#include "engine/base/text.h"

namespace arche {
namespace {

bool isWholeNumber(const Unit& unit, const Value& value) { return unit.type(value.type).isInteger(); }

bool dropsRemainder(const Unit& unit, const Value& left, const Value& right) {
  const bool givesInteger =
      (isWholeNumber(unit, left) && isWholeNumber(unit, right)) || (left.type == kDuration && right.type == kDuration);
  if (!givesInteger || !left.isConstant || !right.isConstant) return false;
  const bool isUnsigned = left.type == kUint64 || right.type == kUint64;
  Slot remainder = 0;
  compute(isUnsigned ? Op::RemainderUnsigned : Op::RemainderInt, remainder, left.slots[0], right.slots[0]);
  return remainder != 0;
}

// Whoever writes `0x80`, a shift or a mask beside a `^` is thinking of bits.
bool looksLikeBits(const Unit& unit, const Expr& expr) {
  if (expr.kind == ExprKind::Integer) return unit.sources.text(expr.span).find_first_of("xXbBoO") != std::string::npos;
  if (expr.kind == ExprKind::Unary) return expr.op == Operator::Complement;
  return expr.kind == ExprKind::Binary && expr.op >= Operator::ShiftLeft && expr.op <= Operator::BitOr;
}

bool looksLikePower(const Unit& unit, const Expr& operation, const Value& left, const Value& right) {
  constexpr Slot kLargestExponent = 127;
  if (left.type == kBool || right.type == kBool) return false;
  if (right.isConstant && right.slots[0] > kLargestExponent) return false;
  return std::ranges::none_of(operation.operands, [&](const Expr& side) { return looksLikeBits(unit, side); });
}

// After `self.n = n` the two are one value, and whoever wrote it knew of both.
bool isOnLineThatStoresIt(const Unit& unit, const Name& field) {
  const Index file = field.span.file;
  std::string line(unit.sources.line(file, unit.sources.place(file, field.span.begin).line));
  std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
  const std::string store = concat("self.", field.text, '=', field.text);
  const std::size_t at = line.find(store);
  if (at == std::string::npos) return false;
  const std::string_view rest = std::string_view(line).substr(at + store.size());
  return rest.empty() || rest.starts_with("//") || rest.find_first_of(";}`#") == 0;
}

}  // namespace

const Expr* slipOf(const Unit& unit, const Expr& operation, const Value& left, const Value& right) {
  const Expr* inner = left.slip != nullptr ? left.slip : right.slip;
  switch (operation.op) {
    case Operator::BitXor:
      return looksLikePower(unit, operation, left, right) ? &operation : nullptr;
    case Operator::Divide:
      return inner == nullptr && dropsRemainder(unit, left, right) ? &operation : inner;
    case Operator::Negate:
    case Operator::Add:
    case Operator::Subtract:
    case Operator::Multiply:
    case Operator::TrueDivide:
      return inner;
    default:
      return nullptr;
  }
}

// `count / 2` may well be meant as an integer, where `1 / 2` hardly is.
const Expr* slipKeptByName(const Value& first) {
  const auto isLiteral = [](const Expr& side) { return side.kind == ExprKind::Integer; };
  return first.slip != nullptr && std::ranges::all_of(first.slip->operands, isLiteral) ? first.slip : nullptr;
}

const Expr* slipKeptByName(const Unit& unit, const VariableDecl* variable) {
  if (variable == nullptr || variable->type || !variable->value) return nullptr;
  const Expr& first = *variable->value;
  if (first.kind != ExprKind::Binary) return nullptr;
  const auto literal = [&](std::size_t side) { return Value::scalar(kInt64, first.operands[side].number); };
  return slipKeptByName({.slip = slipOf(unit, first, literal(0), literal(1))});
}

void warnOfSlip(Unit& unit, const Value& value) {
  if (value.slip == nullptr) return;
  const Expr& slip = *value.slip;
  const std::string_view left = unit.sources.text(slip.operands[0].span);
  const std::string_view right = unit.sources.text(slip.operands[1].span);
  std::string problem;
  if (slip.op == Operator::BitXor) {
    problem =
        concat("`^` is exclusive or, not a power, and a float is wanted here; write pow(", left, ", ", right, ')');
  } else {
    const bool isLiteral =
        slip.operands[0].kind == ExprKind::Integer && left.find_first_of("xXbB(") == std::string::npos;
    problem = concat("this division of integers drops its remainder, and a float is wanted here; write ",
                     isLiteral ? concat(left, ".0 / ", right) : concat("float(", left, ") / float(", right, ')'));
  }
  unit.diagnostics.warning(slip.name.span, concat(problem, ", or wrap it in int(…) if it is meant"));
}

void warnIfFieldHidesVariable(Unit& unit, const ComponentInfo& component, const Name& field) {
  const std::string& name = field.text;
  const Member* own = component.member(name);
  if (own == nullptr || own->kind != Member::Kind::Variable || isOnLineThatStoresIt(unit, field)) return;
  unit.diagnostics.warning(field.span, concat('`', name, "` is the message's field here, which hides the part's own `",
                                              name, "`; write msg.", name, " or self.", name));
}

}  // namespace arche
