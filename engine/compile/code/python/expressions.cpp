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

bool hasWalrus(const Expr& expr) {
  return expr.kind == ExprKind::Walrus || std::ranges::any_of(expr.operands, hasWalrus);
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
  Dynamic result = anyValue(expr, reach);
  if (!witness) return result;
  if (result.isStatic() && !operators_.integers().isLong(result.cases[0])) witness(expr, result.cases[0]);
  if (!result.isStatic()) {
    operators_.each(result, expr.span, [&](const Value& next) {
      if (!operators_.integers().isLong(next)) witness(expr, next);
      return whole(0);
    });
  }
  return result;
}

Dynamic Expressions::anyValue(const Expr& expr, Reach reach) {
  switch (expr.kind) {
    case ExprKind::Name:
      return named(expr);
    case ExprKind::Member:
      return field(expr);
    case ExprKind::Await:
      if (expr.operands[0].kind == ExprKind::Method) return anyValue(expr.operands[0], reach);
      if (expr.operands[0].kind != ExprKind::Call) throw Unsupported{expr.span, "`await` on anything but a call"};
      if (std::optional<Dynamic> result = waited(expr.operands[0])) return *result;
      return anyCall(expr.operands[0], reach);
    case ExprKind::Call:
      return anyCall(expr, reach);
    case ExprKind::Long:
      return operators_.integers().literal(expr.name.text, expr.span);
    case ExprKind::Unary:
      if (expr.op == Operator::Not) reach = Reach::Int64;
      return operators_.unary(expr.op, unnarrowed(expr.operands[0], reach), expr.name, reach);
    case ExprKind::Binary:
      if (expr.op >= Operator::In) {
        Dynamic right;
        return compared(expr.op, held(evaluate(expr.operands[0]), expr.operands[1]), expr.operands[1], right,
                        expr.name);
      }
      return expr.op == Operator::And || expr.op == Operator::Or ? andOr(expr) : onOperands(expr.op, expr, reach);
    case ExprKind::Conditional:
      return either(expr, reach);
    case ExprKind::None:
      return none();
    case ExprKind::Bytes:
      return bytesLiteral(expr);
    case ExprKind::Array:
      return listLiteral(expr);
    case ExprKind::Tuple:
      return packed(item(expr), expr.span);
    case ExprKind::Comprehension:
      if (expr.number != 0) throw Unsupported{expr.span, "a generator that is kept for later; put it in `[…]`"};
      return collect(expr);
    case ExprKind::Element:
      return operators_.seen(subscript(expr));
    case ExprKind::Slice:
      return slice(expr);
    case ExprKind::Method: {
      Dynamic result = method(expr);
      if (result.cases.empty())
        throw SourceError(expr.span, concat(expr.name.text, " returns nothing; make it a statement of its own"));
      return result;
    }
    case ExprKind::Walrus: {
      // It may lie on a branch that is not taken, so the local does not count as assigned.
      const Dynamic value = copyOf(emitter(), evaluate(expr.operands[1]), expr.span);
      const std::size_t before = locals_.checkpoint();
      if (!locals_.has(expr.operands[0].name.text)) throw Unsupported{expr.span, "`:=`"};
      writeLocal(expr.operands[0].name, value);
      locals_.rollBack(before);
      return value;
    }
    case ExprKind::Set:
      throw Unsupported{expr.span, "a set"};
    case ExprKind::Starred:
      throw Unsupported{expr.span, "unpacking with `*` here"};
    case ExprKind::Lambda:
      throw Unsupported{expr.span, "a `lambda`"};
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
  const auto isWhole = [this](const Value& next) { return !unit().type(next.type).isScalar(); };
  const auto found = std::ranges::find_if(owner.cases, isWhole);
  if (found == owner.cases.end())
    throw Unsupported{expr.span, concat("an attribute or an element of ", typing().aType(owner.cases[0].type))};
  if (std::ranges::count_if(owner.cases, isWhole) > 1)
    throw Unsupported{expr.span, "changing or indexing a local that holds several types"};
  emitter().failUnless(hasType(emitter(), owner, found->type, expr.span),
                       {concat("this is not ", typing().aType(found->type), " here; test for None first")}, {},
                       expr.span);
  return *found;
}

Value Expressions::observable(const Expr& expr) { return operators_.convert(evaluate(expr), kFloat64, expr.span); }

Value Expressions::valueAs(const Expr& expr, Index type) {
  // The elements of a list that is written for a declared type convert as a store would, one by one.
  const bool isPlainList =
      expr.kind == ExprKind::Array && std::ranges::count(expr.operands, ExprKind::Starred, &Expr::kind) == 0;
  if (isPlainList && !expr.operands.empty() && unit().type(type).isSequence())
    return operators_.convert(compile(expr, type), type, expr.span);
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

Value Expressions::indexValue(const Expr& expr, const Value& length) {
  Value index = operators_.integer(evaluate(expr), "an index", expr.span);
  if (index.isConstant ? index.slots[0] >= 0 : index.isNatural) return index;
  return emitter().apply(Op::FromEnd, kInt64, index, length, expr.span);
}

Dynamic Expressions::held(const Dynamic& kept, const Expr& later) {
  if (hasWalrus(later)) return copyOf(emitter(), kept, later.span);
  return kept.isStatic() ? heldAcross(kept.cases[0], later) : kept;
}

bool Expressions::hasMeaning(const Name& name) const {
  return isLocal(name.text) || scope().locals.find(name.text) != nullptr || isBareField(name) ||
         scope().component->member(name.text) != nullptr || findConstant(unit(), name) != nullptr;
}

const Dynamic* Expressions::findBound(const std::string& name) const {
  const auto found = std::ranges::find(bound_.rbegin(), bound_.rend(), name, &std::pair<std::string, Dynamic>::first);
  return found == bound_.rend() ? nullptr : &found->second;
}

// `msg`, where the run decides which message that is.
Dynamic Expressions::trigger(const Span& span) {
  Merge merge(emitter(), span);
  for (const Index message : scope().message.candidates) {
    const Index other = emitter().emit({.op = Op::JumpUnlessMessage, .c = message}, span);
    merge.add(Value::located(unit().program.messages[message].type, operand(Space::Message, 0)));
    emitter().land(other);
  }
  merge.add(none());
  return merge.finish();
}

Dynamic Expressions::fieldOf(const Dynamic& owner, const Name& field) {
  const bool hasFields =
      std::ranges::any_of(owner.cases, [this](const Value& next) { return !unit().type(next.type).isScalar(); });
  return operators_.each(owner, field.span, [&](const Value& next) {
    if (next.type == unit().noneType())
      throw SourceError(field.span,
                        concat("this is None, which has no field `", field.text, "`; test for a timeout first"));
    const bool isEnum = typing().kindOf(next) == TypeKind::Enum;
    if (isEnum && field.text == "value") return typing().numberOf(next, field.span);
    if (isEnum && field.text == "name") return textOf(next, "", field.span);
    if (!hasFields) throw Unsupported{field.span, concat("an attribute or an element of ", typing().aType(next.type))};
    return operators_.seen(fieldIn(next, field));
  });
}

Dynamic Expressions::named(const Expr& expr) {
  const std::string& name = expr.name.text;
  if (const Dynamic* bound = findBound(name)) return *bound;
  if (locals_.has(name)) return locals_.read(unit(), emitter(), expr.name);
  if (isTrigger(expr) && scope().message.known == kNone && !scope().message.candidates.empty())
    return trigger(expr.span);
  if (!hasMeaning(expr.name)) {
    if (name == "true" || name == "false")
      throw SourceError(expr.span,
                        concat("unknown name `", name, "`; Python writes ", name == "true" ? "True" : "False"));
    if (isPythonsOwn(name) || findDeclaredType(unit(), expr.name) != kNone)
      throw Unsupported{expr.span, concat('`', name, "` as a value")};
  }
  return operators_.seen(compile(expr, kNone));
}

Dynamic Expressions::field(const Expr& expr) {
  const Expr& owner = expr.operands[0];
  if (libraryName(expr)) return operators_.seen(compile(expr, kNone));

  // These owners may be of several types, or be an enum's value.
  const bool isOwnersName = owner.kind == ExprKind::Name && !hasMeaning(owner.name);
  const bool mayBeOfEnum = (expr.name.text == "value" || expr.name.text == "name") && !isOwnersName &&
                           !libraryName(owner).has_value() &&
                           scope().component->member(joinPath(owner.name.text, expr.name.text)) == nullptr &&
                           memberNamed(owner, Member::Kind::Statistic) == kNone;
  if (mayBeOfEnum || (owner.kind == ExprKind::Name ? isLocal(owner.name.text) : pathSteps(owner).empty()))
    return fieldOf(evaluate(owner), expr.name);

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
  return operators_.collections().unified(merge.finish(), expr.span);
}

Dynamic Expressions::either(const Expr& expr, Reach reach) {
  const auto arm = [&](const Expr& written) {
    return reach == Reach::Masked ? unnarrowed(written, reach) : evaluate(written);
  };
  std::vector<Index> otherwise;
  branch(expr.operands[0], false, otherwise);
  Merge merge(emitter(), expr.span);
  merge.add(arm(expr.operands[1]));
  emitter().landAll(otherwise);
  merge.add(arm(expr.operands[2]));
  return operators_.collections().unified(merge.finish(), expr.span);
}

// Any comparison. It fills in `right`, unless that is a collection which need not be made.
Value Expressions::compared(Operator op, const Dynamic& left, const Expr& written, Dynamic& right, const Name& symbol) {
  if (op == Operator::In || op == Operator::NotIn) {
    const Value isThere = contains(left, written, symbol);
    return op == Operator::In ? isThere : typing().unary(Operator::Not, isThere, symbol);
  }
  right = evaluate(written);
  if (op != Operator::Is && op != Operator::IsNot) return operators_.binary(op, left, right, symbol).cases[0];
  const Value& only = right.cases[0];
  if (!right.isStatic() || (only.type != kBool && typing().kindOf(only) != TypeKind::Enum))
    throw Unsupported{symbol.span, "`is` with anything but None, a bool or an enum's value; write `==`"};
  const auto isSame = [&](const Value& next) {
    return next.type == only.type ? emitter().apply(Op::EqualInt, kBool, next, only, symbol.span)
                                  : Value::scalar(kBool, 0);
  };
  const Value same = only.type == unit().noneType() ? hasType(emitter(), left, only.type, symbol.span)
                                                    : operators_.each(left, symbol.span, isSame).cases[0];
  return op == Operator::Is ? same : typing().unary(Operator::Not, same, symbol);
}

Value Expressions::chain(const Expr& expr) {
  Value result = emitter().temporary(kBool, expr.span);
  std::vector<Index> exits;
  Dynamic left = evaluate(expr.operands[0]);
  for (const Expr& link : std::span(expr.operands).subspan(1)) {
    if (left.cases.empty()) throw Unsupported{link.span, "a comparison that is chained after `in`"};
    Dynamic right;
    emitter().store(result, compared(link.op, held(left, link), link.operands[0], right, link.name), link.span);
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
