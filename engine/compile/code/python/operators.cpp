#include "engine/compile/code/python/operators.h"

#include <cmath>

#include "engine/maths/maths.h"
#include "engine/program/text.h"
#include "engine/syntax/python/python.h"

namespace arche::python {
namespace {

bool isNumeric(const Value& value) {
  return value.type == kBool || value.type == kInt64 || value.type == kUint64 || value.type == kFloat64;
}

Value retyped(Value value, Index type) {
  value.type = type;
  return value;
}

Value countable(const Value& value) { return value.type == kBool ? retyped(value, kInt64) : value; }

}  // namespace

Index Operators::seenAs(Index type) const {
  if (type == kFloat32) return kFloat64;
  return type == kDuration || (unit_.type(type).isInteger() && type != kUint64) ? kInt64 : type;
}

Value Operators::seen(Value value) const {
  value.type = seenAs(value.type);
  return value;
}

Value Operators::truth(const Dynamic& value, const Span& span) {
  const auto test = [&](const Value& next) {
    if (next.type == kBool) return next;
    if (next.type == kFloat64) return emitter_.apply(Op::UnequalFloat, kBool, next, Value::real(0), span);
    // The empty string's index is 0.
    if (isNumeric(next) || next.type == kString) return emitter_.apply(Op::UnequalInt, kBool, next, span);
    return Value::scalar(kBool, 1);
  };
  return each(value, span, test).cases[0];
}

Value Operators::convert(const Dynamic& value, Index type, const Span& span) {
  const auto convertCase = [&](const Value& next) {
    if (!isNumeric(next)) return shared_.convert(next, type, span);
    if (type == kBool) return truth(next, span);
    if (type == kDuration) return next.type == kFloat64 ? shared_.toDuration(next, span) : retyped(next, type);
    return shared_.convert(unit_.type(type).isNumber() ? countable(next) : next, type, span);
  };
  return each(value, span, convertCase).cases[0];
}

Value Operators::integer(const Dynamic& value, std::string_view what, const Span& span) {
  return each(value, span, [&](const Value& next) { return shared_.toIndex(countable(next), what, span); }).cases[0];
}

Value Operators::number(const Value& value, std::string_view what, const Span& span) const {
  if (isNumeric(value)) return countable(value);
  throw SourceError(span, concat(what, " takes a number, but this is ", shared_.aType(value.type)));
}

Dynamic Operators::unary(Operator op, const Dynamic& value, const Name& symbol) {
  if (op == Operator::Not) return shared_.unary(op, truth(value, symbol.span), symbol);
  return each(value, symbol.span, [&](const Value& next) {
    const Value operand = number(next, concat('`', symbol.text, '`'), symbol.span);
    return op == Operator::Plus ? operand : shared_.unary(op, operand, symbol);
  });
}

Dynamic Operators::eachPair(const Dynamic& left, const Dynamic& right, const Span& span, const PairWork& work) {
  return each(left, span, [&](const Value& first) {
    return each(right, span, [&](const Value& second) { return work(first, second); });
  });
}

Dynamic Operators::binary(Operator op, const Dynamic& left, const Dynamic& right, const Name& symbol) {
  const bool compares = op >= Operator::Equal && op <= Operator::AtLeast;
  return eachPair(left, right, symbol.span, [&](const Value& first, const Value& second) {
    return compares ? compare(op, first, second, symbol) : arithmetic(op, first, second, symbol);
  });
}

Dynamic Operators::better(Operator op, const Dynamic& holder, const Dynamic& challenger, const Name& symbol) {
  const Span& span = symbol.span;
  return eachPair(holder, challenger, span, [&](const Value& first, const Value& second) -> Dynamic {
    if (first.type == kInt64 && second.type == kInt64)
      return emitter_.apply(op == Operator::Less ? Op::MinInt : Op::MaxInt, kInt64, first, second, span);
    const Value wins = compare(op, second, first, symbol);
    if (wins.isConstant) return wins.slots[0] != 0 ? second : first;
    Merge merge(emitter_, span);
    const Index loses = emitter_.emit({.op = Op::JumpUnless, .b = wins.at}, span);
    merge.add(second);
    emitter_.land(loses);
    merge.add(first);
    return merge.finish();
  });
}

Value Operators::compare(Operator op, const Value& left, const Value& right, const Name& symbol) {
  if (isNumeric(left) && isNumeric(right)) return shared_.binary(op, countable(left), countable(right), symbol);
  const bool neverEqual = (left.type == kString && isNumeric(right)) || (isNumeric(left) && right.type == kString);
  if (neverEqual && (op == Operator::Equal || op == Operator::Unequal))
    return Value::scalar(kBool, op == Operator::Unequal ? 1 : 0);
  return shared_.binary(op, left, right, symbol);
}

Dynamic Operators::arithmetic(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const Span& span = symbol.span;
  if (!isNumeric(left) || !isNumeric(right)) {
    if (left.type == kString && op == Operator::Modulo) throw Unsupported{span, "formatting with `%`; use an f-string"};
    if (shared_.kindOf(left) == TypeKind::Array || shared_.kindOf(right) == TypeKind::Array)
      throw Unsupported{span, concat('`', symbol.text, "` on an array")};
    if (op == Operator::Multiply && (left.type == kString || right.type == kString))
      throw Unsupported{span, "repeating a string"};
    if (op == Operator::Add && (left.type == kString) != (right.type == kString))
      throw SourceError(span, R"(`+` joins a string only to a string; write an f-string, as in f"n is {n}")");
    return shared_.binary(op, left, right, symbol);
  }
  const bool isBitwise = op == Operator::BitAnd || op == Operator::BitXor || op == Operator::BitOr;
  if (isBitwise && left.type == kBool && right.type == kBool) return shared_.binary(op, left, right, symbol);
  const Value x = countable(left);
  Value y = countable(right);
  if (op == Operator::Power) return power(x, y, span);
  if (op == Operator::TrueDivide || op == Operator::FloorDivide || op == Operator::Modulo)
    return divide(op, x, y, span);
  // Python shifts right by any amount.
  if (op == Operator::ShiftRight && x.type == kInt64 && y.type == kInt64)
    y = emitter_.apply(Op::MinInt, kInt64, y, Value::scalar(kInt64, 63), span);
  return shared_.binary(op, x, y, symbol);
}

Value Operators::onFloats(Op op, const Value& left, const Value& right, const Span& span) {
  const Value x = shared_.toFloat(left, span);
  return emitter_.apply(op, kFloat64, x, shared_.toFloat(right, span), span);
}

Value Operators::divide(Operator op, const Value& left, const Value& right, const Span& span) {
  const Index type = shared_.commonType(left.type, right.type);
  if (op == Operator::TrueDivide) {
    return type == kInt64 ? emitter_.apply(Op::TrueDivideInt, kFloat64, left, right, span)
                          : onFloats(Op::DivideFloat, left, right, span);
  }
  const bool floors = op == Operator::FloorDivide;
  if (type == kFloat64) return onFloats(floors ? Op::FloorDivideFloat : Op::ModuloFloat, left, right, span);
  if (type == kUint64)
    return emitter_.apply(floors ? Op::DivideUnsigned : Op::RemainderUnsigned, type, left, right, span);
  return emitter_.apply(floors ? Op::FloorDivideInt : Op::ModuloInt, type, left, right, span);
}

// An integer to a negative power is a float.
Dynamic Operators::power(const Value& base, const Value& exponent, const Span& span) {
  if (base.type == kFloat64 || exponent.type == kFloat64) return onFloats(Op::PowerFloat, base, exponent, span);
  const Value isNegative = emitter_.apply(Op::LessInt, kBool, exponent, span);
  if (isNegative.isConstant && isNegative.slots[0] != 0) return onFloats(Op::PowerFloat, base, exponent, span);
  if (isNegative.isConstant && base.isConstant) {
    const double exact = maths::pow(static_cast<double>(base.slots[0]), static_cast<double>(exponent.slots[0]));
    if (std::fabs(exact) > 0x1p64) throw Unsupported{span, "an integer beyond 64 bits"};
    return emitter_.apply(Op::PowerInt, exact >= 0x1p63 ? kUint64 : base.type, base, exponent, span);
  }
  if (isNegative.isConstant) return emitter_.apply(Op::PowerInt, base.type, base, exponent, span);
  Merge merge(emitter_, span);
  const Index negative = emitter_.emit({.op = Op::JumpIf, .b = isNegative.at}, span);
  merge.add(emitter_.apply(Op::PowerInt, base.type, base, exponent, span));
  emitter_.land(negative);
  merge.add(onFloats(Op::PowerFloat, base, exponent, span));
  return merge.finish();
}

}  // namespace arche::python
