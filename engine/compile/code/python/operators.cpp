// Applies each of Python's operators to every type that its operands may have. Integers are handed on to integers.cpp.
#include "engine/compile/code/python/operators.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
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

bool compares(Operator op) { return op >= Operator::Equal && op <= Operator::AtLeast; }
bool combinesBits(Operator op) { return op == Operator::BitAnd || op == Operator::BitXor || op == Operator::BitOr; }

// Whether `op` can work on the low bits of a long, or must have it back within 64 bits first.
bool takesLong(Operator op, std::size_t side, Reach reach) {
  if (op == Operator::ShiftLeft || op == Operator::Power) return side == 0;
  if (op == Operator::ShiftRight) return side == 0 && reach == Reach::Masked;
  if (op == Operator::FloorDivide) return side == 1 || reach == Reach::Masked;
  return !compares(op);
}

// Whether making a float of the number may round it.
bool mayRound(const Value& value) {
  constexpr Slot kLargestExact = Slot{1} << 53;
  if (value.type == kFloat64) return false;
  return !value.isConstant || value.type == kUint64 || value.slots[0] > kLargestExact ||
         value.slots[0] < -kLargestExact;
}

}  // namespace

Index Operators::seenAs(Index type) const {
  if (type == kFloat32) return kFloat64;
  return type == kDuration || (unit_.type(type).isInteger() && type != kUint64) ? kInt64 : type;
}

Value Operators::seen(Value value) const {
  value.type = seenAs(value.type);
  return value;
}

bool Operators::isWhole(const Value& value) const {
  return integers_.isLong(value) || (isNumeric(value) && value.type != kFloat64);
}

Dynamic Operators::narrowed(const Dynamic& value, const Span& span) {
  if (std::ranges::none_of(value.cases, [this](const Value& next) { return integers_.isLong(next); })) return value;
  return each(value, span, [&](const Value& next) { return integers_.narrowed(next, span); });
}

Value Operators::truth(const Dynamic& value, const Span& span) {
  const auto test = [&](const Value& next) {
    if (next.type == kBool) return next;
    if (integers_.isLong(next)) return emitter_.apply(Op::UnequalInt, kBool, integers_.toBits(next, span), span);
    if (next.type == kFloat64) return emitter_.apply(Op::UnequalFloat, kBool, next, Value::real(0), span);
    if (next.type == unit_.noneType()) return Value::scalar(kBool, 0);
    if (shared_.kindOf(next) == TypeKind::List)
      return emitter_.apply(Op::UnequalInt, kBool, partOf(unit_, next, kInt64, ListHeader::kCount), span);
    // The empty string's index is 0.
    if (isNumeric(next) || next.type == kString) return emitter_.apply(Op::UnequalInt, kBool, next, span);
    return Value::scalar(kBool, 1);
  };
  return each(value, span, test).cases[0];
}

// The store wraps, as in any body, but what is stored must be within 64 bits first.
Value Operators::convertNumber(const Value& value, Index type, const Span& span) {
  if (type == kBool) return truth(value, span);
  const bool isFloat = value.type == kFloat64;
  if (type == kDuration) {
    const Value whole = isFloat ? emitter_.apply(Op::Round, kFloat64, value, span) : countable(value);
    return retyped(integers_.toInt64(whole, span), type);
  }
  if (unit_.type(type).isInteger() && (isFloat || integers_.isLong(value)))
    return shared_.convert(type == kInt64 ? integers_.toInt64(value, span) : integers_.toBits(value, span), type, span);
  if (integers_.isLong(value)) return convert(integers_.narrowed(value, span), type, span);
  return shared_.convert(unit_.type(type).isNumber() ? countable(value) : value, type, span);
}

Value Operators::convert(const Dynamic& value, Index type, const Span& span) {
  const auto convertCase = [&](const Value& next) {
    if (next.type == unit_.noneType() && type == kBool) return truth(next, span);
    if (next.type == unit_.noneType() && type != next.type)
      throw SourceError(span, concat("expected ", shared_.aType(type), ", but this is None; test for that first"));
    if (!isWhole(next) && collections_.isCollection(next.type) && collections_.isCollection(type))
      return collections_.convert(next, type, span);
    return isNumeric(next) || isWhole(next) ? convertNumber(next, type, span) : shared_.convert(next, type, span);
  };
  return each(value, span, convertCase).cases[0];
}

Value Operators::integer(const Dynamic& value, std::string_view what, const Span& span) {
  const auto toIndex = [&](const Value& next) {
    return next.type == kUint64 ? integers_.toInt64(next, span) : shared_.toIndex(countable(next), what, span);
  };
  return each(value, span, toIndex).cases[0];
}

Value Operators::number(const Value& value, std::string_view what, const Span& span) const {
  if (isNumeric(value)) return countable(value);
  throw SourceError(span, concat(what, " takes a number, but this is ", shared_.aType(value.type)));
}

Dynamic Operators::unary(Operator op, const Dynamic& value, const Name& symbol, Reach reach) {
  const Span& span = symbol.span;
  if (op == Operator::Not) return shared_.unary(op, truth(value, span), symbol);
  return each(value, span, [&](const Value& next) {
    Value operand = integers_.isLong(next) ? next : number(next, concat('`', symbol.text, '`'), span);
    if (op == Operator::Plus) return operand;
    if (operand.type == kFloat64) return shared_.unary(op, operand, symbol);
    if (op == Operator::Negate)
      return integers_.binary(Operator::Subtract, Value::scalar(kInt64, 0), operand, reach, span);
    return integers_.binary(Operator::BitXor, operand, Value::scalar(kInt64, -1), reach, span);
  });
}

Dynamic Operators::eachPair(const Dynamic& left, const Dynamic& right, const Span& span, const PairWork& work) {
  return each(left, span, [&](const Value& first) {
    return each(right, span, [&](const Value& second) { return work(first, second); });
  });
}

Dynamic Operators::binary(Operator op, const Dynamic& left, const Dynamic& right, const Name& symbol, Reach reach) {
  const Span& span = symbol.span;
  if (left.isStatic() && right.isStatic()) {
    const Value& x = left.cases[0];
    const Value& y = right.cases[0];
    if (isWhole(x) && isWhole(y)) {
      if (const std::optional<Value> masked = integers_.plainMask(op, x, y, span)) return *masked;
    }
  }
  const Dynamic x = takesLong(op, 0, reach) ? left : narrowed(left, span);
  const Dynamic y = takesLong(op, 1, reach) ? right : narrowed(right, span);
  return eachPair(x, y, span, [&](const Value& first, const Value& second) {
    return compares(op) ? compare(op, first, second, symbol) : operate(op, first, second, symbol, reach);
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

// Python compares an integer with a float exactly.
Value Operators::compareNumbers(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const bool isReversed = left.type == kFloat64;
  const Value& whole = isReversed ? right : left;
  const Value& real = isReversed ? left : right;
  const bool isSmall = real.isConstant && std::fabs(asFloat(real.slots[0])) < 0x1p53;
  if (real.type != kFloat64 || !mayRound(whole) || isSmall) return shared_.binary(op, left, right, symbol);
  const Value order =
      emitter_.apply(whole.type == kUint64 ? Op::OrderUnsigned : Op::OrderInt, kFloat64, whole, real, symbol.span);
  return shared_.binary(op, isReversed ? Value::real(0) : order, isReversed ? order : Value::real(0), symbol);
}

Value Operators::compare(Operator op, const Value& left, const Value& right, const Name& symbol) {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(op, countable(left), countable(right), symbol);
  const bool isEquality = op == Operator::Equal || op == Operator::Unequal;
  const bool areCollections = collections_.isCollection(left.type) && collections_.isCollection(right.type);
  if (areCollections && !isEquality) return collections_.ordered(op, left, right, symbol);
  if (areCollections && (left.type != right.type || unit_.holdsList(left.type) || unit_.type(left.type).isTuple())) {
    const Value equal = collections_.equal(left, right, symbol);
    return op == Operator::Equal ? equal : shared_.unary(Operator::Not, equal, symbol);
  }
  const bool hasOneNone = (left.type == unit_.noneType()) != (right.type == unit_.noneType());
  const bool neverEqual =
      hasOneNone || (left.type == kString && isNumeric(right)) || (isNumeric(left) && right.type == kString);
  if (neverEqual && isEquality) return Value::scalar(kBool, op == Operator::Unequal ? 1 : 0);
  return shared_.binary(op, left, right, symbol);
}

Dynamic Operators::operate(Operator op, const Value& left, const Value& right, const Name& symbol, Reach reach) {
  const Span& span = symbol.span;
  if (combinesBits(op) && left.type == kBool && right.type == kBool) return shared_.binary(op, left, right, symbol);
  const Value x = countable(left);
  const Value y = countable(right);
  if (isWhole(x) && isWhole(y)) {
    if (op == Operator::Power) return power(x, y, span, reach);
    const Value result = integers_.binary(op, x, y, reach, span);
    // A pattern of 64 bits may be stored in an int64, where a sum of that size has outgrown it.
    return combinesBits(op) && reach != Reach::Masked ? integers_.narrowed(result, span) : result;
  }
  if (integers_.isLong(x) || integers_.isLong(y)) {
    const Dynamic first = integers_.narrowed(x, span);
    return binary(op, first, integers_.narrowed(y, span), symbol);
  }
  if (!isNumeric(x) || !isNumeric(y)) return onOtherTypes(op, left, right, symbol);
  if (op == Operator::Power) return onFloats(Op::PowerFloat, x, y, span);
  if (op == Operator::TrueDivide) return onFloats(Op::DivideFloat, x, y, span);
  if (op == Operator::FloorDivide) return onFloats(Op::FloorDivideFloat, x, y, span);
  if (op == Operator::Modulo) return onFloats(Op::ModuloFloat, x, y, span);
  return shared_.binary(op, x, y, symbol);
}

Value Operators::onOtherTypes(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const Span& span = symbol.span;
  if (left.type == kString && op == Operator::Modulo) throw Unsupported{span, "formatting with `%`; use an f-string"};
  const bool isLeftMany = collections_.isCollection(left.type);
  const bool isRightMany = collections_.isCollection(right.type);
  if (op == Operator::Add && isLeftMany && isRightMany) return collections_.joined(left, right, span);
  if (op == Operator::Multiply && isWhole(isLeftMany ? right : left) && (isLeftMany || isRightMany))
    return collections_.repeated(isLeftMany ? left : right, isLeftMany ? right : left, span);
  if (isLeftMany || isRightMany) throw Unsupported{span, concat("this `", symbol.text, "` on a list or an array")};
  if (op == Operator::Multiply && (left.type == kString || right.type == kString))
    throw Unsupported{span, "repeating a string"};
  if (op == Operator::Add && (left.type == kString) != (right.type == kString))
    throw SourceError(span, R"(`+` joins a string only to a string; write an f-string, as in f"n is {n}")");
  return shared_.binary(op, left, right, symbol);
}

Value Operators::onFloats(Op op, const Value& left, const Value& right, const Span& span) {
  const Value x = shared_.toFloat(left, span);
  return emitter_.apply(op, kFloat64, x, shared_.toFloat(right, span), span);
}

// An integer to a negative power is a float.
Dynamic Operators::power(const Value& base, const Value& exponent, const Span& span, Reach reach) {
  const auto whole = [&] { return integers_.binary(Operator::Power, base, exponent, reach, span); };
  const auto fraction = [&] { return onFloats(Op::PowerFloat, convertNumber(base, kFloat64, span), exponent, span); };
  if (exponent.type == kUint64) return whole();
  const Value isNegative = emitter_.apply(Op::LessInt, kBool, exponent, span);
  if (isNegative.isConstant) return isNegative.slots[0] != 0 ? fraction() : whole();
  Merge merge(emitter_, span);
  const Index negative = emitter_.emit({.op = Op::JumpIf, .b = isNegative.at}, span);
  merge.add(whole());
  emitter_.land(negative);
  merge.add(fraction());
  return merge.finish();
}

}  // namespace arche::python
