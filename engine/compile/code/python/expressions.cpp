// Python's names and operators. A name that Python knows and the model does not is outside the subset, not an error, so
// that real code can stand in a model.
#include "engine/compile/code/python/expressions.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "engine/base/text.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/syntax/python/python.h"

namespace arche::python {
namespace {

Value mathConstant(const Expr& expr) {
  const std::string& name = expr.name.text;
  if (name == "pi" || name == "PI") return Value::real(std::numbers::pi);
  if (name == "tau") return Value::real(2 * std::numbers::pi);
  if (name == "e") return Value::real(std::numbers::e);
  if (name == "inf") return Value::real(std::numeric_limits<double>::infinity());
  if (name == "nan") return Value::real(std::numeric_limits<double>::quiet_NaN());
  throw Unsupported{expr.span, concat("`math.", name, "` as a value")};
}

bool isPythonsOwn(const std::string& name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"self",  "math",   "print", "str",   "bool", "list",   "dict",     "set",           "tuple",
       "bytes", "object", "type",  "range", "sum",  "sorted", "any",      "all",           "int",
       "float", "abs",    "min",   "max",   "len",  "round",  "Ellipsis", "NotImplemented"});
  return std::ranges::count(kNames, name) > 0 || name.starts_with("__") || name.ends_with("Error") ||
         name == "Exception";
}

}  // namespace

Dynamic Expressions::evaluate(const Expr& expr) {
  return operators_.narrowed(unnarrowed(expr, Reach::Int64), expr.span);
}

Dynamic Expressions::unnarrowed(const Expr& expr, Reach reach) {
  const Unit::Deeper deeper(unit(), expr.span);
  switch (expr.kind) {
    case ExprKind::Name:
      return named(expr);
    case ExprKind::Member:
      return field(expr);
    case ExprKind::Await:
      if (expr.operands[0].kind != ExprKind::Call) throw Unsupported{expr.span, "`await` on anything but a call"};
      return anyCall(expr.operands[0], reach);
    case ExprKind::Call:
      return anyCall(expr, reach);
    case ExprKind::Long:
      return operators_.integers().literal(expr.name.text, expr.span);
    case ExprKind::Unary:
      if (expr.op == Operator::Not) reach = Reach::Int64;
      return operators_.unary(expr.op, unnarrowed(expr.operands[0], reach), expr.name, reach);
    case ExprKind::Binary:
      return expr.op == Operator::And || expr.op == Operator::Or ? andOr(expr) : onOperands(expr.op, expr, reach);
    case ExprKind::Chain:
      return chain(expr);
    case ExprKind::Format: {
      Layout layout = beginLayout();
      addPrinted(layout, expr);
      return stringOf(layout, expr.span);
    }
    default:
      return operators_.seen(compile(expr, kNone));
  }
}

Value Expressions::value(const Expr& expr, Index /*hint*/) {
  const Dynamic owner = evaluate(expr);
  if (!owner.isStatic()) throw Unsupported{expr.span, "a field or an element of a local that holds several types"};
  const Index type = owner.cases[0].type;
  if (unit().type(type).isScalar())
    throw Unsupported{expr.span, concat("an attribute or an element of ", typing().aType(type))};
  return owner.cases[0];
}

Value Expressions::valueAs(const Expr& expr, Index type) {
  return operators_.convert(unnarrowed(expr, reachInto(type)), type, expr.span);
}

Dynamic Expressions::onOperands(Operator op, const Expr& expr, Reach reach) {
  const std::vector<Expr>& pair = expr.operands;
  const auto side = [&](std::size_t i) { return unnarrowed(pair[i], reachOf(op, i, pair[i], pair[1], reach)); };
  const Dynamic left = held(side(0), pair[1]);
  const Dynamic right = side(1);
  Dynamic result = operators_.binary(op, left, right, expr.name, reach);
  if (expr.kind != ExprKind::Binary) return result;
  const Expr* slip = slipOf(unit(), expr, left.cases[0], right.cases[0]);
  for (Value& next : result.cases) next.slip = slip;
  if (op == Operator::TrueDivide) warnOfSlip(unit(), result.cases[0]);
  return result;
}

Value Expressions::indexValue(const Expr& expr, Index length) {
  const Value index = operators_.integer(evaluate(expr), "an index", expr.span);
  return emitter().apply(Op::FromEnd, kInt64, index, Value::scalar(kInt64, length), expr.span);
}

Dynamic Expressions::held(const Dynamic& kept, const Expr& later) {
  return kept.isStatic() ? heldAcross(kept.cases[0], later) : kept;
}

bool Expressions::hasMeaning(const Name& name) const {
  return locals_.has(name.text) || isBareField(name) || scope().component->member(name.text) != nullptr ||
         findConstant(unit(), name) != nullptr;
}

Dynamic Expressions::named(const Expr& expr) {
  const std::string& name = expr.name.text;
  if (locals_.has(name)) return locals_.read(unit(), emitter(), expr.name);
  if (!hasMeaning(expr.name)) {
    if (name == "true" || name == "false")
      throw SourceError(expr.span,
                        concat("unknown name `", name, "`; Python writes ", name == "true" ? "True" : "False"));
    if (isPythonsOwn(name) || findDeclaredType(unit(), expr.name) != kNone)
      throw Unsupported{expr.span, concat('`', name, "` as a value")};
  }
  return operators_.seen(compile(expr, kNone));
}

Value Expressions::field(const Expr& expr) {
  const Expr& owner = expr.operands[0];
  if (owner.kind == ExprKind::Name && !hasMeaning(owner.name)) {
    if (owner.isName("math")) return mathConstant(expr);
    const ComponentInfo& component = *scope().component;
    const Member* own = component.member(expr.name.text);
    const bool isNoValue =
        own == nullptr ? component.functions.contains(expr.name.text) : own->kind == Member::Kind::Port;
    if (owner.isName("self") && isNoValue)
      throw Unsupported{expr.span, concat("`self.", expr.name.text, "` as a value")};
    if (!owner.isName("self") && !owner.isName("msg") && findDeclaredType(unit(), owner.name) == kNone) {
      std::vector<std::string> names = unit().declared.names(Namespace::Type);
      names.insert(names.end(), {"self", "msg", "math"});
      const std::optional<std::string> near = nearestName(owner.name.text, names);
      throw Unsupported{owner.span, withCure(concat("the library `", owner.name.text, '`'),
                                             near ? concat("did you mean `", *near, "`?") : "")};
    }
  }
  return operators_.seen(compile(expr, kNone));
}

// The result is whichever side decided it.
Dynamic Expressions::andOr(const Expr& expr) {
  const Dynamic left = evaluate(expr.operands[0]);
  const Operand holds = emitter().read(operators_.truth(left, expr.span), expr.span);
  Merge merge(emitter(), expr.span);
  const Index undecided =
      emitter().emit({.op = expr.op == Operator::Or ? Op::JumpUnless : Op::JumpIf, .b = holds}, expr.span);
  merge.add(left);
  emitter().land(undecided);
  merge.add(evaluate(expr.operands[1]));
  return merge.finish();
}

Value Expressions::chain(const Expr& expr) {
  Value result = emitter().temporary(kBool, expr.span);
  std::vector<Index> exits;
  Dynamic left = evaluate(expr.operands[0]);
  for (const Expr& link : std::span(expr.operands).subspan(1)) {
    left = held(left, link);
    Dynamic right = evaluate(link.operands[0]);
    emitter().store(result, operators_.binary(link.op, left, right, link.name).cases[0], link.span);
    exits.push_back(emitter().emit({.op = Op::JumpUnless, .b = result.at}, link.span));
    left = std::move(right);
  }
  for (const Index exit : exits) emitter().land(exit);
  return result;
}

void Expressions::branch(const Expr& expr, bool when, std::vector<Index>& jumps) {
  if (expr.kind == ExprKind::Unary && expr.op == Operator::Not) return branch(expr.operands[0], !when, jumps);
  if (expr.kind == ExprKind::Binary && (expr.op == Operator::And || expr.op == Operator::Or)) {
    const bool decides = expr.op == Operator::Or;
    std::vector<Index> past;
    branch(expr.operands[0], decides, decides == when ? jumps : past);
    branch(expr.operands[1], when, jumps);
    for (const Index jump : past) emitter().land(jump);
    return;
  }
  const Index top = emitter().top();
  const Value holds = operators_.truth(unnarrowed(expr, Reach::Int64), expr.span);
  if (!holds.isConstant || (holds.slots[0] != 0) == when) {
    const Operand at = emitter().read(holds, expr.span);
    jumps.push_back(emitter().emit({.op = when ? Op::JumpIf : Op::JumpUnless, .b = at}, expr.span));
  }
  emitter().releaseTo(top);
}

}  // namespace arche::python
