// Every scalar sits in a 64-bit slot, so most conversions only change a Value's type, and only those that can change
// its bits emit code.
#include "engine/compile/code/typing_rules.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/sequences.h"
#include "engine/compile/code/slips.h"
#include "engine/vm/arithmetic.h"

namespace arche {
namespace {

bool isComparison(Operator op) { return op >= Operator::Equal && op <= Operator::AtLeast; }
bool isEquality(Operator op) { return op == Operator::Equal || op == Operator::Unequal; }
bool isBitwise(Operator op) { return op == Operator::BitAnd || op == Operator::BitXor || op == Operator::BitOr; }

// Whether every value of the one integer type is a value of the other.
bool fitsIn(const Type& from, const Type& to) {
  if (from.kind == to.kind) return from.bits <= to.bits;
  return from.kind == TypeKind::Unsigned && from.bits < to.bits;
}

Value retyped(Value value, Index type) {
  value.type = type;
  return value;
}

}  // namespace

std::string TypingRules::aType(Index type) const {
  const std::string& name = unit_.type(type).name;
  return concat(std::string_view("aeioAEIO").find(name[0]) == std::string_view::npos ? "a " : "an ", name);
}

SourceError TypingRules::cannotConvert(const Value& value, Index type, const Span& span) const {
  const Type& wanted = unit_.type(type);
  std::string cure;
  if (type == kDuration && isNumber(value)) cure = "give it a unit, as in 10ms, ms(x) or s(x)";
  if (wanted.kind == TypeKind::Float && value.type == kDuration) cure = "write seconds(d), or float(d) for nanoseconds";
  if (type == kBool && isNumber(value)) cure = "compare it, as in `x != 0`";
  if (wanted.isNumber() && (value.type == kBool || kindOf(value) == TypeKind::Enum)) cure = "write int(x)";
  if (wanted.kind == TypeKind::Enum) cure = concat("write a value such as ", wanted.name, '.', wanted.values[0]);
  if (wanted.kind == TypeKind::Enum && isInteger(value))
    append(cure, ", or ", wanted.name, "(n) for the one with that number");
  if (wanted.kind == TypeKind::Array && kindOf(value) == TypeKind::List) cure = "copy its elements in a `for` loop";
  return {span, withCure(concat("expected ", aType(type), ", but this is ", aType(value.type)), cure)};
}

// An integer counts nanoseconds, but a bare `5` is far more likely to have lost its unit.
bool TypingRules::isBareNumber(const Value& value, const Span& span) const {
  return isInteger(value) && value.isConstant && value.slots[0] != 0 &&
         unit_.sources.text(span).find_first_not_of("-0123456789_") == std::string_view::npos;
}

std::string TypingRules::lostUnit(const Span& span) const {
  const std::string_view number = unit_.sources.text(span);
  return concat(number, " has no unit, so it counts nanoseconds; write ", number, "ns or ", number, "ms");
}

void TypingRules::refuseBareNumber(const Value& value, const Span& span) const {
  if (isBareNumber(value, span)) throw cannotConvert(value, kDuration, span);
}

Value TypingRules::convert(const Value& value, Index type, const Span& span) {
  if (value.type == type) return value;
  const Type& wanted = unit_.type(type);
  if (wanted.isInteger() && (isNumber(value) || value.type == kDuration)) return toInteger(value, type, span);
  if (wanted.kind == TypeKind::Float && isNumber(value)) {
    const Value wide = toFloat(value, span);
    return type == kFloat32 ? emitter_.apply(Op::NarrowFloat, type, wide, span) : wide;
  }
  if (type == kDuration && isInteger(value)) {
    if (isBareNumber(value, span)) unit_.diagnostics.warning(span, lostUnit(span));
    return retyped(value, type);
  }
  if (wanted.kind == TypeKind::Enum && value.type == kString && value.isConstant)
    return enumFromString(value, type, span);
  if (wanted.kind == TypeKind::List && unit_.type(value.type).isSequence()) {
    return Sequences(unit_, emitter_).converted(value, type, span, [&](const Value& element, Index into) {
      return convert(element, into, span);
    });
  }
  throw cannotConvert(value, type, span);
}

Value TypingRules::toInteger(const Value& value, Index type, const Span& span) {
  const Type& wanted = unit_.type(type);
  const Value whole = kindOf(value) == TypeKind::Float ? emitter_.apply(Op::FloatToInt, kInt64, value, span) : value;
  if (wanted.bits == 64 || fitsIn(unit_.type(whole.type), wanted)) return retyped(whole, type);
  const Op wrap = wanted.kind == TypeKind::Signed ? Op::WrapSigned : Op::WrapUnsigned;
  return emitter_.apply(wrap, type, whole, Value::scalar(kInt64, 64 - wanted.bits), span);
}

Value TypingRules::enumFromString(const Value& value, Index type, const Span& span) {
  const std::string& text = unit_.program.strings[static_cast<Index>(value.slots[0])];
  const Type& wanted = unit_.type(type);
  if (const Index found = unit_.findValue(type, {text, span}); found != kNone) return Value::scalar(type, found);
  throw SourceError(span, concat(wanted.name, " has no value `", text, "`; ", suggestion(text, wanted.values)));
}

Value TypingRules::numberOf(const Value& value, const Span& span) {
  const std::vector<Slot> numbers = unit_.type(value.type).numbers;
  if (numbers.empty()) return retyped(value, kInt64);
  const Value table = Value::constant(unit_.arrayType(kInt64, sizeOf(numbers), span), numbers);
  return emitter_.pinned(Sequences(unit_, emitter_).at(table, retyped(value, kInt64), span), span);
}

Value TypingRules::enumFromNumber(const Value& number, Index type, const Span& span) {
  std::vector<Slot> numbers = unit_.type(type).numbers;
  const Index count = sizeOf(unit_.type(type).values);
  const std::string problem = concat(unit_.type(type).name, " has no value with the number ");
  const bool isByPosition = numbers.empty();
  for (Index i = 0; isByPosition && i < count; ++i) numbers.push_back(i);
  if (number.isConstant) {
    const auto found = std::ranges::find(numbers, number.slots[0]);
    if (found != numbers.end()) return Value::scalar(type, found - numbers.begin());
  }

  const Value position = emitter_.variable(isByPosition ? number : Value::scalar(kInt64, -1), span);
  if (!isByPosition) {
    Sequences sequences(unit_, emitter_);
    const Value table = Value::constant(unit_.arrayType(kInt64, count, span), numbers);
    sequences.repeat(sequences.count(table, span), span, [&](const Value& i) {
      const Index skip =
          emitter_.jumpUnless(emitter_.apply(Op::EqualInt, kBool, sequences.at(table, i, span), number, span), span);
      emitter_.store(position, i, span);
      emitter_.land(skip);
    });
  }
  const Value order = emitter_.apply(Op::CompareUnsigned, kInt64, position, Value::scalar(kInt64, count), span);
  emitter_.failUnless(emitter_.apply(Op::LessInt, kBool, order, span), {problem, ""}, {number}, span);
  return Value::located(type, position.at);
}

Value TypingRules::toFloat(const Value& value, const Span& span) {
  if (kindOf(value) == TypeKind::Float) return retyped(value, kFloat64);
  warnOfSlip(unit_, value);
  return emitter_.apply(value.type == kUint64 ? Op::UnsignedToFloat : Op::IntToFloat, kFloat64, value, span);
}

Value TypingRules::toIndex(const Value& value, std::string_view what, const Span& span) {
  if (isInteger(value) || value.isWhole) return convert(value, kInt64, span);
  throw SourceError(span, concat(what, " must be an integer, but this is ", aType(value.type),
                                 isNumber(value) ? "; write int(x)" : ""));
}

Value TypingRules::toDuration(const Value& nanoseconds, const Span& span) {
  return emitter_.apply(Op::FloatToInt, kDuration, emitter_.apply(Op::Round, kFloat64, nanoseconds, span), span);
}

Index TypingRules::commonType(Index a, Index b) const {
  const Type& left = unit_.type(a);
  const Type& right = unit_.type(b);
  if (left.isInteger() && right.isInteger()) return a == kUint64 || b == kUint64 ? kUint64 : kInt64;
  if (left.isNumber() && right.isNumber()) return kFloat64;
  if ((a == kDuration && right.isInteger()) || (b == kDuration && left.isInteger())) return kDuration;
  return a == b ? a : kNone;
}

Value TypingRules::unary(Operator op, const Value& value, const Name& symbol) {
  const Span& span = symbol.span;
  if (op == Operator::Not && value.type == kBool) {
    return emitter_.apply(Op::EqualInt, kBool, value, Value::scalar(kBool, 0), span);
  }
  if (op == Operator::Complement && isInteger(value)) {
    return emitter_.apply(Op::BitXor, commonType(value.type, kInt64), value, Value::scalar(kInt64, -1), span);
  }
  if (op == Operator::Negate && kindOf(value) == TypeKind::Float)
    return emitter_.apply(Op::NegateFloat, kFloat64, value, span);
  if (op == Operator::Negate && (isInteger(value) || value.type == kDuration)) {
    const Index type = value.type == kDuration ? kDuration : kInt64;
    return emitter_.apply(Op::SubtractInt, type, Value::scalar(kInt64, 0), value, span);
  }
  throw SourceError(span, concat('`', symbol.text, "` cannot be applied to ", aType(value.type),
                                 op == Operator::Not && isNumber(value) ? "; write `x == 0`" : ""));
}

SourceError TypingRules::cannotApply(const Value& left, const Value& right, const Name& symbol) const {
  std::string cure;
  if (left.type == kDuration || right.type == kDuration) cure = "seconds(d) and s(x) convert between times and numbers";
  if (symbol.text == "^" && isNumber(left) && isNumber(right)) cure = "for a power, write pow(x, y)";
  if (symbol.text == "+" && (left.type == kString || right.type == kString)) cure = R"(in a log, write "n is {n}")";
  return {symbol.span,
          withCure(concat('`', symbol.text, "` cannot be applied to ", aType(left.type), " and ", aType(right.type)),
                   cure)};
}

Value TypingRules::binary(Operator op, const Value& left, const Value& right, const Name& symbol) {
  if (isComparison(op)) return compare(op, left, right, symbol);
  if (isInteger(left) && isInteger(right)) {
    const bool isShift = op == Operator::ShiftLeft || op == Operator::ShiftRight;
    return integerArithmetic(op, left, right, commonType(left.type, isShift ? kInt64 : right.type), symbol.span);
  }
  if (isNumber(left) && isNumber(right)) return floatArithmetic(op, left, right, symbol);
  if (left.type == kDuration || right.type == kDuration) return durationArithmetic(op, left, right, symbol);
  if (left.type == kBool && right.type == kBool && isBitwise(op))
    return integerArithmetic(op, left, right, kBool, symbol.span);
  if (left.type == kString && right.type == kString && op == Operator::Add)
    return concatenate(left, right, symbol.span);
  throw cannotApply(left, right, symbol);
}

Value TypingRules::integerArithmetic(Operator op, const Value& left, const Value& right, Index type, const Span& span) {
  const bool isUnsigned = type == kUint64;
  const auto instruction = [&] {
    switch (op) {
      case Operator::Add:
        return Op::AddInt;
      case Operator::Subtract:
        return Op::SubtractInt;
      case Operator::Multiply:
        return Op::MultiplyInt;
      case Operator::Divide:
        return isUnsigned ? Op::DivideUnsigned : Op::DivideInt;
      case Operator::Remainder:
        return isUnsigned ? Op::RemainderUnsigned : Op::RemainderInt;
      case Operator::ShiftLeft:
        return Op::ShiftLeft;
      case Operator::ShiftRight:
        return isUnsigned ? Op::ShiftRightUnsigned : Op::ShiftRight;
      case Operator::BitAnd:
        return Op::BitAnd;
      case Operator::BitXor:
        return Op::BitXor;
      default:
        return Op::BitOr;
    }
  };
  return emitter_.apply(instruction(), type, left, right, span);
}

Value TypingRules::floatArithmetic(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const auto instruction = [&] {
    switch (op) {
      case Operator::Add:
        return Op::AddFloat;
      case Operator::Subtract:
        return Op::SubtractFloat;
      case Operator::Multiply:
        return Op::MultiplyFloat;
      case Operator::Divide:
        return Op::DivideFloat;
      case Operator::Remainder:
        return Op::RemainderFloat;
      default:
        throw cannotApply(left, right, symbol);
    }
  };
  const Op chosen = instruction();
  const Value x = toFloat(left, symbol.span);
  const Value y = toFloat(right, symbol.span);
  return emitter_.apply(chosen, kFloat64, x, y, symbol.span);
}

Value TypingRules::durationArithmetic(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const bool both = left.type == right.type;
  const Value& other = left.type == kDuration ? right : left;
  const bool scales = !both && (op == Operator::Multiply || (op == Operator::Divide && left.type == kDuration));
  if (scales && kindOf(other) == TypeKind::Float)
    return toDuration(floatArithmetic(op, left, right, symbol), symbol.span);
  if (scales) warnOfSlip(unit_, other);
  const bool keepsUnit = scales || op == Operator::Add || op == Operator::Subtract || op == Operator::Remainder;
  if ((both || isInteger(other)) && (keepsUnit || op == Operator::Divide)) {
    return integerArithmetic(op, left, right, keepsUnit ? kDuration : kInt64, symbol.span);
  }
  throw cannotApply(left, right, symbol);
}

Value TypingRules::concatenate(const Value& left, const Value& right, const Span& span) {
  Program& program = unit_.program;
  if (left.isConstant && right.isConstant) {
    const auto text = [&](const Value& value) { return program.strings[static_cast<Index>(value.slots[0])]; };
    constexpr std::size_t kLongestConstant = 1U << 20U;
    if (text(left).size() + text(right).size() > kLongestConstant)
      throw SourceError(span, "this string is longer than 1 MB");
    return Value::scalar(kString, unit_.string(text(left) + text(right)));
  }
  const Operand pair = emitter_.reserve(2, span);
  emitter_.store(Value::located(kString, shifted(pair, 1)), right, span);
  emitter_.store(Value::located(kString, pair), left, span);
  program.formats.push_back({{"", "", ""}, {kString, kString}, 2});
  return emitter_.produce({.op = Op::Format, .n = sizeOf(program.formats) - 1, .b = pair}, kString, span);
}

Value TypingRules::compare(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const Span& span = symbol.span;

  // A string beside an enum stands for one of its values.
  if (kindOf(left) == TypeKind::Enum && right.type == kString)
    return compare(op, left, convert(right, left.type, span), symbol);
  if (kindOf(right) == TypeKind::Enum && left.type == kString)
    return compare(op, convert(left, right.type, span), right, symbol);
  if (left.type == right.type && kindOf(left) == TypeKind::Enum && !isEquality(op)) {
    const Value first = numberOf(left, span);
    return compareScalars(op, false, first, numberOf(right, span), span);
  }
  const bool areSequences = unit_.type(left.type).isSequence() && unit_.type(right.type).isSequence();
  if (areSequences && isEquality(op) && (unit_.holdsList(left.type) || unit_.holdsList(right.type))) {
    const Value equal = Sequences(unit_, emitter_).equal(left, right, span, [&](const Value& one, const Value& other) {
      return compare(Operator::Equal, one, other, symbol);
    });
    return op == Operator::Equal ? equal : unary(Operator::Not, equal, symbol);
  }
  const Index common = commonType(left.type, right.type);
  const bool isScalar = common != kNone && unit_.type(common).isScalar();
  if (common == kNone || ((!isScalar || common == kBool) && !isEquality(op))) throw cannotApply(left, right, symbol);

  // Records and arrays are compared slot by slot, and only for equality.
  if (!isScalar) {
    const Value equal = allEqual(left, right, symbol);
    return op == Operator::Equal ? equal : unary(Operator::Not, equal, symbol);
  }
  if (common == kFloat64) {
    const Value x = toFloat(left, span);
    return compareScalars(op, true, x, toFloat(right, span), span);
  }

  // Strings are ordered by their text. A uint64 does not fit the signed comparison. Both take an instruction that gives
  // the order as a number, which is then compared with 0.
  const Value zero = Value::scalar(kInt64, 0);
  if (common == kString && !isEquality(op)) {
    const Operand b = emitter_.read(left, span);
    const Operand c = emitter_.read(right, span);
    return compareScalars(op, false, emitter_.produce({.op = Op::CompareStrings, .b = b, .c = c}, kInt64, span), zero,
                          span);
  }
  if (common != kUint64) return compareScalars(op, false, left, right, span);
  if (left.type != kUint64) {
    return compareScalars(op, false, zero, emitter_.apply(Op::CompareUnsignedWithSigned, kInt64, right, left, span),
                          span);
  }
  const Op order = right.type == kUint64 ? Op::CompareUnsigned : Op::CompareUnsignedWithSigned;
  return compareScalars(op, false, emitter_.apply(order, kInt64, left, right, span), zero, span);
}

Value TypingRules::compareScalars(Operator op, bool asFloats, const Value& left, const Value& right, const Span& span) {
  if (op == Operator::Greater) return compareScalars(Operator::Less, asFloats, right, left, span);
  if (op == Operator::AtLeast) return compareScalars(Operator::AtMost, asFloats, right, left, span);
  const auto instruction = [&] {
    switch (op) {
      case Operator::Equal:
        return asFloats ? Op::EqualFloat : Op::EqualInt;
      case Operator::Unequal:
        return asFloats ? Op::UnequalFloat : Op::UnequalInt;
      case Operator::Less:
        return asFloats ? Op::LessFloat : Op::LessInt;
      default:
        return asFloats ? Op::AtMostFloat : Op::AtMostInt;
    }
  };
  return emitter_.apply(instruction(), kBool, left, right, span);
}

Value TypingRules::allEqual(const Value& left, const Value& right, const Name& symbol) {
  constexpr Index kLargestCompared = 10'000;
  const Type type = unit_.type(left.type);
  if (type.size > kLargestCompared && !unit_.holdsList(left.type))
    throw SourceError(symbol.span, "these values are too large for `==`; compare them in a loop");
  Value equal = Value::scalar(kBool, 1);
  const auto include = [&](Index partType, Index offset) {
    const Value same =
        compare(Operator::Equal, partOf(unit_, left, partType, offset), partOf(unit_, right, partType, offset), symbol);
    equal = emitter_.apply(Op::BitAnd, kBool, equal, same, symbol.span);
  };
  for (const Field& field : type.fields) include(field.type, field.offset);
  for (Index i = 0; i < type.length; ++i) include(type.element, i * unit_.type(type.element).size);
  return equal;
}

}  // namespace arche
