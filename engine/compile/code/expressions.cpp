// Operators, literals and calls. Each is checked and emitted in one step, and gives a Value that says where its result
// is.
#include "engine/compile/code/expressions.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/tables.h"
#include "engine/program/format_spec.h"

namespace arche {
namespace {

bool callsOwnFunction(const Scope& scope, const Expr& expr) {
  const std::string& name = expr.name.text;
  if (expr.kind == ExprKind::Await || expr.kind == ExprKind::Method) return true;
  if (expr.kind == ExprKind::Call &&
      (name == "pop" || scope.component->functions.contains(name) || name.starts_with("self.")))
    return true;
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return callsOwnFunction(scope, operand); });
}

}  // namespace

Value Expressions::value(const Expr& expr, Index hint) {
  const Unit::Deeper deeper(unit_, expr.span);
  Value result = compile(expr, hint);
  if (result.type != kNone && witness) witness(expr, result);
  if (result.type != kNone) return result;
  if (expr.name.text == "push" || expr.name.text == "clear" || expr.name.text == "observe")
    throw SourceError(expr.span, concat(expr.name.text, " returns nothing; make it a statement of its own"));
  throw SourceError(expr.span, concat(expr.name.text, " returns nothing; give it a result, as in `-> int32`"));
}

Value Expressions::valueAs(const Expr& expr, Index type) { return typing_.convert(value(expr, type), type, expr.span); }

Value Expressions::compile(const Expr& expr, Index hint) {
  switch (expr.kind) {
    case ExprKind::Integer:
      return Value::scalar(expr.number < 0 ? kUint64 : kInt64, expr.number);
    case ExprKind::Float:
      return Value::scalar(kFloat64, expr.number);
    case ExprKind::Duration:
      return Value::scalar(kDuration, expr.number);
    case ExprKind::Bool:
      return Value::scalar(kBool, expr.number);
    case ExprKind::String:
      return Value::scalar(kString, unit_.string(expr.name.text));
    case ExprKind::Name:
      return name(expr.name, hint);
    case ExprKind::Member:
      return member(expr);
    case ExprKind::Element:
      return element(expr);
    case ExprKind::Call:
      return call(expr);
    case ExprKind::Unary:
      return unary(expr);
    case ExprKind::Binary:
      return expr.op == Operator::And || expr.op == Operator::Or ? logical(expr) : binary(expr);
    case ExprKind::Conditional:
      return conditional(expr, hint);
    case ExprKind::Record:
      return recordLiteral(expr, hint);
    case ExprKind::Array:
      return arrayLiteral(expr, hint);
    case ExprKind::Format: {
      const auto [number, values] = format(expr);
      return emitter_.produce({.op = Op::Format, .n = number, .b = values}, kString, expr.span);
    }
    case ExprKind::Range:
      throw SourceError(expr.span, "expected one value, but this is a range");
    case ExprKind::Sum:
      throw SourceError(expr.span, "`sum(… for …)` has a meaning only in equations; in a body, add up in a `for` loop");
    default:
      throw SourceError(expr.span, "this has a meaning only in a Python body");
  }
}

Value Expressions::place(const Expr& expr) {
  // A store to a field is refused, and that says all that the warning about a hidden var would.
  const bool isField =
      expr.kind == ExprKind::Name && scope_.locals.find(expr.name.text) == nullptr && isBareField(expr.name);
  Value target = isField ? messageField(expr.name, true) : compile(expr, kNone);
  if (target.readOnly.empty()) return target;
  throw SourceError(expr.span, concat("cannot change `", unit_.sources.text(expr.span),
                                      "`: ", explainReadOnly(unit_, *scope_.component, target.readOnly)));
}

Value Expressions::heldAcross(const Value& held, const Expr& later) {
  const bool isShared = !held.isConstant && (held.offset || spaceOf(held.at) == Space::Part);
  return isShared && scope_.component != nullptr && callsOwnFunction(scope_, later) ? emitter_.pinned(held, later.span)
                                                                                    : held;
}

Value Expressions::indexValue(const Expr& expr, const Value& /*length*/) {
  return typing_.toIndex(value(expr), "an index", expr.span);
}

Value Expressions::checkedIndex(const Expr& expr, Index length) {
  return emitter_.checkIndex(indexValue(expr, Value::scalar(kInt64, length)), length, expr.span);
}

Value Expressions::element(const Expr& expr) { return elementOf(value(expr.operands[0]), expr); }

Value Expressions::elementOf(const Value& sequence, const Expr& element) {
  if (!unit_.type(sequence.type).isSequence()) {
    throw SourceError(element.span,
                      concat("only an array or a list has elements, and this is ", typing_.aType(sequence.type)));
  }
  const Expr& written = element.operands[1];
  const Value length = sequence.isConstant || typing_.kindOf(sequence) == TypeKind::Array
                           ? sequences_.count(sequence, written.span)
                           : partOf(unit_, sequence, kInt64, ListHeader::kCount);
  const Value index = indexValue(written, length);
  if (scope_.function == kNone && index.isConstant && length.isConstant &&
      (index.slots[0] < 0 || index.slots[0] >= length.slots[0])) {
    throw SourceError(written.span, concat("the index ", index.slots[0], " is out of range; it must be from 0 to ",
                                           length.slots[0] - 1));
  }
  return sequences_.at(sequence, index, written.span);
}

Value Expressions::unary(const Expr& expr) {
  const Value operand = value(expr.operands[0]);
  Value result = typing_.unary(expr.op, operand, expr.name);
  result.slip = slipOf(unit_, expr, operand, operand);
  return result;
}

Value Expressions::binary(const Expr& expr) {
  const Expr& leftExpr = expr.operands[0];
  const Expr& rightExpr = expr.operands[1];
  Value left = heldAcross(value(leftExpr), rightExpr);
  Value right = value(rightExpr, left.type);
  // A number that is added to a time, or compared with one, must be a time too.
  if (expr.op == Operator::Add || expr.op == Operator::Subtract || expr.op >= Operator::Equal) {
    if (left.type == kDuration && typing_.isInteger(right)) right = typing_.convert(right, kDuration, rightExpr.span);
    if (right.type == kDuration && typing_.isInteger(left)) left = typing_.convert(left, kDuration, leftExpr.span);
  }
  Value result = typing_.binary(expr.op, left, right, expr.name);
  if (typing_.isInteger(result)) result.slip = slipOf(unit_, expr, left, right);
  return result;
}

Value Expressions::logical(const Expr& expr) {
  const Value left = valueAs(expr.operands[0], kBool);
  const bool isOr = expr.op == Operator::Or;
  if (left.isConstant && (left.slots[0] != 0) != isOr) return valueAs(expr.operands[1], kBool);
  if (left.isConstant && scope_.function == kNone) return Value::scalar(kBool, isOr ? 1 : 0);
  Value result = emitter_.temporary(kBool, expr.span);
  emitter_.store(result, left, expr.span);
  const Index decided = emitter_.emit({.op = isOr ? Op::JumpIf : Op::JumpUnless, .b = result.at}, expr.span);
  emitter_.store(result, valueAs(expr.operands[1], kBool), expr.span);
  emitter_.land(decided);
  return result;
}

// Compiles the expression and throws its code away. Only an `if` needs this, and the types of nested ones are
// found without compiling them, so no code is compiled more than twice for each `if` around it.
Index Expressions::typeOf(const Expr& expr, Index hint) {
  if (expr.kind == ExprKind::Conditional) {
    const Index first = typeOf(expr.operands[1], hint);
    const Index second = typeOf(expr.operands[2], first);
    if (const Index common = typing_.commonType(first, second); common != kNone) return common;
    throw SourceError(expr.span, concat("one arm of this `if` is ", typing_.aType(first), " and the other ",
                                        typing_.aType(second), "; give them one type"));
  }
  Emitter unused(unit_, emitter_.top());
  Expressions probe(unit_, unused, scope_);
  probe.onlyTypes_ = true;
  return probe.value(expr, hint).type;
}

Value Expressions::conditional(const Expr& expr, Index hint) {
  if (onlyTypes_) return emitter_.temporary(typeOf(expr, hint), expr.span);
  const Value condition = valueAs(expr.operands[0], kBool);
  if (condition.isConstant && scope_.function == kNone)
    return value(expr.operands[condition.slots[0] != 0 ? 1 : 2], hint);
  Value result = emitter_.temporary(typeOf(expr, hint), expr.span);
  const Index toElse = emitter_.emit({.op = Op::JumpUnless, .b = emitter_.read(condition, expr.span)}, expr.span);
  const auto storeArm = [&](const Expr& arm) {
    const Value chosen = valueAs(arm, result.type);
    emitter_.store(result, chosen, expr.span);
    if (chosen.slip != nullptr) result.slip = chosen.slip;
  };
  storeArm(expr.operands[1]);
  const Index toEnd = emitter_.emit({Op::Jump}, expr.span);
  emitter_.land(toElse);
  storeArm(expr.operands[2]);
  emitter_.land(toEnd);
  return result;
}

Value Expressions::recordLiteral(const Expr& expr, Index hint) {
  const Index type = expr.name.text.empty() ? hint : findDeclaredType(unit_, expr.name);
  if (type != kNone && unit_.type(type).kind == TypeKind::Record) return record(expr, type);
  if (!expr.name.text.empty()) {
    throw SourceError(expr.name.span, withCure(concat("there is no record `", expr.name.text, '`'),
                                               suggestion(expr.name.text, unit_.declared.names(Namespace::Type))));
  }
  if (type == kNone) throw SourceError(expr.span, "write the record's name before its braces");
  throw SourceError(expr.span, concat("expected ", typing_.aType(type), ", but this is a record"));
}

Value Expressions::record(const Expr& expr, Index type) {
  std::vector<Piece> pieces;
  std::set<Index> given;
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Type& shape = unit_.type(type);
    const Name& label = expr.labels[i];
    const Index field = unit_.findField(type, label);
    if (field == kNone) {
      throw SourceError(label.span, withCure(concat(shape.name, " has no field `", label.text, '`'),
                                             suggestion(label.text, namesOf(shape.fields))));
    }
    if (!given.insert(field).second)
      throw SourceError(label.span, concat('`', label.text, "` is given twice; keep one"));
    pieces.push_back({&expr.operands[i], shape.fields[field].type, shape.fields[field].offset});
  }
  return assemble(type, pieces, expr.span);
}

Value Expressions::arrayLiteral(const Expr& expr, Index hint) {
  if (hint != kNone && unit_.type(hint).kind == TypeKind::List) return listLiteral(expr, hint);
  if (expr.operands.empty())
    throw SourceError(
        expr.span,
        "an array needs at least one element; for an empty list, give its type, as in `let q: list<int32, 8>`");
  Index elementType = hint == kNone ? kNone : unit_.type(hint).element;
  if (elementType == kNone) {
    elementType = typeOf(expr.operands[0], kNone);
    for (std::size_t i = 1; i < expr.operands.size() && unit_.type(elementType).isNumber(); ++i) {
      const Index common = typing_.commonType(elementType, typeOf(expr.operands[i], kNone));
      if (common != kNone) elementType = common;
    }
  }
  const Index type = unit_.arrayType(elementType, sizeOf(expr.operands), expr.span);
  if (onlyTypes_) return emitter_.temporary(type, expr.span);
  std::vector<Piece> pieces;
  pieces.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands)
    pieces.push_back({&operand, elementType, sizeOf(pieces) * unit_.type(elementType).size});
  return assemble(type, pieces, expr.span);
}

Value Expressions::listLiteral(const Expr& expr, Index type) {
  if (expr.operands.empty()) return Value::constant(type, std::vector<Slot>(unit_.type(type).size));
  const Value elements = arrayLiteral(expr, unit_.arrayType(unit_.type(type).element, 1, expr.span));
  return typing_.convert(elements, type, expr.span);
}

Value Expressions::assemble(Index type, const std::vector<Piece>& pieces, const Span& span) {
  Value whole = emitter_.temporary(type, span);
  Value constants = Value::constant(type, std::vector<Slot>(unit_.type(type).size));
  std::vector<std::pair<Index, Index>> computed;
  for (const Piece& piece : pieces) {
    const Index top = emitter_.top();
    const Value part = valueAs(*piece.expr, piece.type);
    if (part.isConstant) {
      std::ranges::copy(part.slots, constants.slots.begin() + piece.offset);
    } else {
      emitter_.store(partOf(unit_, whole, piece.type, piece.offset), part, piece.expr->span);
      computed.emplace_back(piece.offset, piece.offset + unit_.type(piece.type).size);
    }
    emitter_.releaseTo(top);
  }
  if (computed.empty()) return constants;

  // The gaps between the computed pieces are filled with one copy each.
  std::ranges::sort(computed);
  computed.emplace_back(sizeOf(constants.slots), 0);
  Index filled = 0;
  for (const auto& [first, end] : computed) {
    const Index gap = first - filled;
    if (gap > 0)
      emitter_.emit({Op::Copy, gap, shifted(whole.at, filled), unit_.constant({&constants.slots[filled], gap})}, span);
    filled = end;
  }
  return whole;
}

void Expressions::requireSpecFits(const std::string& spec, const Value& shown, const Span& span) const {
  if (formatSpecFits(spec, unit_.type(shown.type))) return;
  std::string_view cure = "write one such as `02x` for an integer, `.3f` for a float or `>8` for a text";
  if (typing_.kindOf(shown) == TypeKind::Enum) cure = "for its number, write int(x)";
  throw SourceError(span, concat("the format spec `", spec, "` does not fit ", typing_.aType(shown.type), "; ", cure));
}

std::pair<Index, Operand> Expressions::format(const Expr& expr) {
  Format layout;
  const Index first = emitter_.top();
  for (const Name& piece : expr.labels) layout.pieces.push_back(piece.text);
  for (const Expr& operand : expr.operands) {
    const bool isStyled = operand.kind == ExprKind::Styled;
    Value part = value(isStyled ? operand.operands[0] : operand);
    const std::string& spec = layout.specs.emplace_back(isStyled ? operand.name.text : "");
    if (!spec.empty() && part.type == kBool) part.type = kInt64;
    if (!spec.empty()) requireSpecFits(spec, part, operand.span);
    // Releasing first puts the value right after the one before it; copying downwards is safe.
    emitter_.releaseTo(first + layout.size);
    emitter_.store(emitter_.temporary(part.type, operand.span), part, operand.span);
    layout.types.push_back(part.type);
    layout.size += unit_.type(part.type).size;
  }
  if (std::ranges::all_of(layout.specs, &std::string::empty)) layout.specs.clear();
  unit_.program.formats.push_back(std::move(layout));
  return {sizeOf(unit_.program.formats) - 1, operand(Space::Frame, first)};
}

Value Expressions::call(const Expr& expr) {
  // The nearest meaning wins: the component's own function, a table or a top-level function, and then a built-in.
  const Name& name = expr.name;
  if (scope_.component != nullptr && scope_.component->functions.contains(name.text)) {
    const Index function = scope_.component->functions.at(name.text);
    unit_.noteCall(name, function);
    if (function == kNone) throw SourceError::alreadyReported();
    return callFunction(expr, function);
  }
  if (const Index table = findTable(unit_, name); table != kNone) return callTable(expr, table);
  const Index shared = findSharedCode(unit_, name);
  if (const Index type = shared == kNone && !isBuiltIn(name.text) ? findEnum(unit_, name) : kNone; type != kNone) {
    const Value number = arguments(expr, 1, 1)[0];
    return typing_.enumFromNumber(typing_.toIndex(number, "the number of an enum's value", expr.operands[0].span), type,
                                  expr.span);
  }
  if (shared == kNone) return builtIn(expr);
  if (scope_.function != kNone) return callFunction(expr, shared);
  throw SourceError(expr.span, concat(name.text, " is a function, which cannot be called before the run starts; write ",
                                      "its formula here, or call it in `fn main`"));
}

// A duration counts seconds, as it does among a table's points.
Value Expressions::callTable(const Expr& expr, Index table) {
  requireTableArguments(unit_.program.tables[table], expr);
  std::vector<Value> values = arguments(expr, 0, expr.operands.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Span& span = expr.operands[i].span;
    values[i] = values[i].type == kDuration ? secondsOf(values[i], span) : typing_.convert(values[i], kFloat64, span);
  }
  return readTable(table, values, expr.span);
}

Value Expressions::readTable(Index table, const std::vector<Value>& coordinates, const Span& span) {
  const Value& x = coordinates[0];
  const Value y = coordinates.size() > 1 ? coordinates[1] : Value::real(0);
  if (x.isConstant && y.isConstant) {
    const double value = lookUp(unit_.program.tables[table], asFloat(x.slots[0]), asFloat(y.slots[0]));
    return Value::scalar(kFloat64, canonicalSlot(value));
  }
  const Operand b = emitter_.read(x, span);
  const Operand c = emitter_.read(y, span);
  return emitter_.produce({.op = Op::LookUp, .n = table, .b = b, .c = c}, kFloat64, span);
}

Value Expressions::callFunction(const Expr& expr, Index function) {
  const std::vector<Field>& parameters = unit_.functions[function].parameters;
  if (parameters.size() != expr.operands.size()) {
    const std::string names = parameters.empty() ? "" : concat(" (", listed(namesOf(parameters)), ')');
    throw SourceError(expr.span, concat(expr.name.text, " takes ", parameters.size(), " argument",
                                        parameters.size() == 1 ? "" : "s", names, ", not ", expr.operands.size()));
  }
  const Operand frame = beginCall(function, expr.span);
  const Index top = emitter_.top();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    emitter_.store(parameter(frame, parameters[i]), valueAs(expr.operands[i], parameters[i].type),
                   expr.operands[i].span);
    emitter_.releaseTo(top);
  }
  return finishCall(function, frame, expr.span);
}

Operand Expressions::beginCall(Index function, const Span& span) {
  return shifted(emitter_.reserve(1 + unit_.functions[function].signatureSize, span), 1);
}

Value Expressions::finishCall(Index function, Operand frame, const Span& span) {
  emitter_.emit({Op::Call, function, frame}, span);
  if (scope_.function != kNone) unit_.functions[scope_.function].calls.emplace_back(function, span);
  const Index result = unit_.functions[function].result;
  emitter_.releaseTo(offsetOf(frame) + (result == kNone ? 0 : unit_.type(result).size));
  return Value::located(result, frame);
}

void Expressions::noteEffect(Effect effect, const Span& span) {
  if (scope_.function != kNone) unit_.functions[scope_.function].effects.try_emplace(effect, span);
}

}  // namespace arche
