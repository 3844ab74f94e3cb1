// The errors have QuickJS's words, so that a body says the same wherever it runs.
#include "engine/compile/code/typescript/plain/operators.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/text.h"

namespace arche::typescript {
namespace {

constexpr Range kInt32s{-0x1p31, 0x1p31 - 1};
constexpr Range kUint32s{0, 0x1p32 - 1};

Op integerOpOf(char op) {
  // clang-format off
  switch (op) {
    case '+': return Op::AddInt;
    case '-': return Op::SubtractInt;
    case '*': return Op::MultiplyInt;
    case '/': return Op::DivideInt;
    case '%': return Op::RemainderInt;
    case '&': return Op::BitAnd;
    case '|': return Op::BitOr;
    default: return Op::BitXor;
  }
  // clang-format on
}

}  // namespace

bool Operators::isComparison(std::string_view op) {
  return op == "<" || op == ">" || (op.size() > 1 && op.ends_with('='));
}

bool Operators::isBitwise(std::string_view op) {
  return op == "&" || op == "|" || op == "^" || op == "~" || op == "<<" || op.starts_with(">>");
}

JsValue Operators::numeric(const JsValue& value) {
  if (value.kind > JsKind::Mixed) values_.refuse("takes a string or an object as a number");
  if (value.mayBeUndefined) {
    return values_.choose(
        value.isUndefined, [] { return JsValue::number(std::nan("")); },
        [&] { return value.kind == JsKind::Undefined ? JsValue::number(0) : numeric(withoutUndefined(value)); });
  }
  if (value.kind != JsKind::Boolean) return value;
  JsValue count = JsValue::whole(value.value, {0, 1});
  count.isPlace = value.isPlace;
  return count;
}

JsValue Operators::number(const JsValue& value, const char* problem) {
  JsValue given = numeric(value);
  if (given.kind != JsKind::Mixed) return given;
  values_.failIf(given.isBig, [&] { return problem; });
  given.bigness = Bigness::Exact;
  return nearestNumber(given);
}

JsValue Operators::nearestNumber(const JsValue& value) {
  JsValue given = numeric(value);
  if (given.kind != JsKind::Mixed) return given;
  if (given.bigness == Bigness::LowBits)
    values_.refuse("uses a product of two 64-bit integers, which may be a bigint; write Number(x) around one");
  JsValue nearest = JsValue::real(given.value);
  nearest.isPlace = given.isPlace;
  return nearest;
}

Value Operators::isFinite(const JsValue& number) {
  if (number.kind == JsKind::Whole) return Values::flag(true);
  return values_.apply(Op::LessFloat, kBool, values_.apply(Op::AbsFloat, kFloat64, number.value),
                       Value::real(HUGE_VAL));
}

// `undefined` is 0 here, as its slot is.
Value Operators::lowBitsOf(const JsValue& value) {
  if (value.kind == JsKind::Undefined) return value.value;
  const JsValue given = number(withoutUndefined(value));
  return given.kind == JsKind::Whole ? given.value : values_.apply(Op::FloatToIntOrZero, kInt64, given.value);
}

JsValue Operators::wrapped(const Value& integer, bool isUnsigned) {
  return JsValue::whole(
      values_.apply(isUnsigned ? Op::WrapUnsigned : Op::WrapSigned, kInt64, integer, Values::integer(32)),
      isUnsigned ? kUint32s : kInt32s);
}

JsValue Operators::toInt32(const JsValue& value, bool isUnsigned) {
  const Range all = isUnsigned ? kUint32s : kInt32s;
  if (!value.isWholeWithin(all.low, all.high)) return wrapped(lowBitsOf(value), isUnsigned);
  return JsValue::whole(value.value, {std::min(value.range.low, 0.0), std::max(value.range.high, 0.0)});
}

JsValue Operators::unary(std::string_view op, const JsValue& operand, ZeroSign sign) {
  if (op == "!") return JsValue::boolean(values_.opposite(values_.truthOf(operand)));
  if (op == "void") return JsValue::undefined();
  if (op == "+") return number(operand, "TypeError: bigint argument with unary +");
  if (op == "~" && operand.kind != JsKind::Mixed) return ofBits("^", operand, JsValue::number(-1));
  if (op != "-") values_.refuse(concat("uses `", op, op == "~" ? "` on a 64-bit integer, which may be a bigint" : "`"));
  const JsValue given = numeric(operand);
  const auto negated = [&] { return JsValue::real(values_.apply(Op::NegateFloat, kFloat64, values_.floatOf(given))); };
  if (given.kind == JsKind::Mixed)
    return values_.choose(given.isBig, [&] { return ofBigints("-", bigint(0), given); }, negated);
  const std::optional<JsValue> whole = ofWholes('*', given, JsValue::number(-1), sign);
  return whole ? *whole : negated();
}

JsValue Operators::binary(std::string_view op, const JsValue& left, const JsValue& right, ZeroSign sign) {
  if (isComparison(op)) return JsValue::boolean(compare(op, left, right));
  if (op == "in" || op == "instanceof") values_.refuse(concat("uses `", op, '`'));
  if (op == "+" && ((left.isText() && !left.mayBeUndefined) || (right.isText() && !right.mayBeUndefined))) {
    const Text first = values_.textOf(values_.pinned(left));
    return JsValue::string(first + values_.textOf(values_.pinned(right)));
  }
  if (left.kind != JsKind::Mixed || right.kind != JsKind::Mixed) return ofNumbers(op, left, right, sign);

  const JsValue x = numeric(left);
  const JsValue y = numeric(right);
  values_.failIf(values_.apply(Op::UnequalInt, kBool, x.isBig, y.isBig), [] { return kMixesBigint; });
  return values_.choose(
      x.isBig, [&] { return ofBigints(op, x, y); },
      [&] { return ofNumbers(op, JsValue::real(x.value), JsValue::real(y.value), sign); });
}

JsValue Operators::stepped(const JsValue& number, int step) {
  const auto ofNumber = [&](const JsValue& x) { return ofNumbers("+", x, JsValue::number(step), ZeroSign::Matters); };
  if (number.kind != JsKind::Mixed) return ofNumber(number);
  return values_.choose(
      number.isBig, [&] { return ofBigints("+", number, bigint(step)); },
      [&] { return ofNumber(JsValue::real(number.value)); });
}

JsValue Operators::ofNumbers(std::string_view op, const JsValue& left, const JsValue& right, ZeroSign sign) {
  if (isBitwise(op)) return ofBits(op, left, right);
  const JsValue x = number(left);
  const JsValue y = number(right);
  if (const std::optional<JsValue> whole = op == "**" ? std::nullopt : ofWholes(op[0], x, y, sign)) return *whole;
  const Value first = values_.floatOf(x);
  // QuickJS has this short cut too.
  if (op == "**" && y.isWholeWithin(2, 2))
    return JsValue::real(values_.apply(Op::MultiplyFloat, kFloat64, first, first));
  const Op onFloats = op == "+"   ? Op::AddFloat
                      : op == "-" ? Op::SubtractFloat
                      : op == "*" ? Op::MultiplyFloat
                      : op == "/" ? Op::DivideQuietly
                      : op == "%" ? Op::RemainderQuietly
                                  : Op::ScriptPower;
  return JsValue::real(values_.apply(onFloats, kFloat64, first, values_.floatOf(y)));
}

std::optional<JsValue> Operators::ofWholes(char op, const JsValue& left, const JsValue& right, ZeroSign sign) {
  if (left.kind != JsKind::Whole || right.kind != JsKind::Whole || op == '/') return std::nullopt;
  const Range x = left.range;
  const Range y = right.range;
  const auto holdsZero = [](const Range& range) { return range.low <= 0 && range.high >= 0; };
  Range result = op == '+' ? Range{x.low + y.low, x.high + y.high} : Range{x.low - y.high, x.high - y.low};
  bool mayBeMinusZero = false;
  if (op == '*') {
    const auto [low, high] = std::minmax({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
    result = {low, high};
    mayBeMinusZero = (holdsZero(x) && y.low < 0) || (holdsZero(y) && x.low < 0);
  } else if (op == '%') {
    if (holdsZero(y)) return std::nullopt;
    const double most = std::max(-y.low, y.high) - 1;
    result = {std::clamp(x.low, -most, 0.0), std::clamp(x.high, 0.0, most)};
    mayBeMinusZero = x.low < 0;
  }
  if ((mayBeMinusZero && sign == ZeroSign::Matters) || result.low <= -0x1p53 || result.high >= 0x1p53)
    return std::nullopt;
  return JsValue::whole(values_.apply(integerOpOf(op), kInt64, left.value, right.value), result);
}

JsValue Operators::ofBits(std::string_view op, const JsValue& left, const JsValue& right) {
  if (op == ">>>" && (left.kind == JsKind::Mixed || right.kind == JsKind::Mixed)) {
    const Value isBig = left.kind == JsKind::Mixed ? left.isBig : right.isBig;
    values_.failIf(isBig, [] { return "TypeError: bigint operands are forbidden for >>>"; });
  }
  const JsValue x = toInt32(left, op == ">>>");
  if (op.size() > 1) {
    const Value count = values_.apply(Op::BitAnd, kInt64, lowBitsOf(right), Values::integer(31));
    const Value shifted = values_.apply(op == "<<" ? Op::ShiftLeft : Op::ShiftRight, kInt64, x.value, count);
    const int fewest = count.isConstant ? static_cast<int>(count.slots[0]) : 0;
    const auto scaled = [&](int power) {
      return Range{std::floor(std::ldexp(x.range.low, power)), std::floor(std::ldexp(x.range.high, power))};
    };
    if (op != "<<")
      return JsValue::whole(shifted, {std::min(scaled(-fewest).low, 0.0), std::max(scaled(-fewest).high, 0.0)});
    return count.isConstant ? toInt32(JsValue::whole(shifted, scaled(fewest))) : wrapped(shifted);
  }

  const JsValue y = toInt32(right);
  const auto highestOf = [](const JsValue& side) { return side.range.low >= 0 ? side.range.high : kInt32s.high; };
  Range result = kInt32s;
  if (op == "&" && (x.range.low >= 0 || y.range.low >= 0)) {
    result = {0, std::min(highestOf(x), highestOf(y))};
  } else if (x.range.low >= 0 && y.range.low >= 0) {
    result = {0, static_cast<double>(
                     std::bit_ceil(static_cast<std::uint64_t>(std::max(x.range.high, y.range.high)) + 1) - 1)};
  }
  return JsValue::whole(values_.apply(integerOpOf(op[0]), kInt64, x.value, y.value), result);
}

JsValue Operators::bigint(double constant) {
  JsValue made = JsValue::number(constant);
  made.bits = made.value;
  made.value = Value::real(constant);
  made.kind = JsKind::Mixed;
  made.isBig = Values::flag(true);
  return made;
}

JsValue Operators::ofBigints(std::string_view op, const JsValue& left, const JsValue& right) {
  const bool divides = op == "/" || op == "%";
  const bool areAlike = left.bigness == right.bigness && left.bigness <= Bigness::Unsigned;
  if (op.size() > 1 || (divides && !areAlike))
    values_.refuse(concat("uses `", op, "` on two 64-bit integers, which may be bigints; write Number(x) around one"));
  const bool isUnsigned = left.bigness == Bigness::Unsigned;
  const Op onBits = !divides || !isUnsigned ? integerOpOf(op[0])
                    : op == "/"             ? Op::DivideUnsigned
                                            : Op::RemainderUnsigned;
  JsValue result = bigint(0);
  result.bits = values_.apply(onBits, kInt64, left.bits, right.bits);
  result.bigness = Bigness::Exact;
  if (areAlike && (divides || isBitwise(op))) {
    result.value = values_.apply(isUnsigned ? Op::UnsignedToFloat : Op::IntToFloat, kFloat64, result.bits);
  } else if ((op == "+" || op == "-") && std::max(left.bigness, right.bigness) <= Bigness::Exact) {
    // The floats' sum is near enough for the low bits to tell how far out it is.
    const Value near = values_.apply(op == "+" ? Op::AddFloat : Op::SubtractFloat, kFloat64, left.value, right.value);
    const Value error =
        values_.apply(Op::SubtractInt, kInt64, result.bits, values_.apply(Op::FloatToIntOrZero, kInt64, near));
    result.value = values_.apply(Op::AddFloat, kFloat64, near, values_.apply(Op::IntToFloat, kFloat64, error));
  } else {
    result.bigness = Bigness::LowBits;
  }
  return result;
}

Value Operators::compare(std::string_view op, const JsValue& left, const JsValue& right) {
  if (op[0] == '=') return areEqual(op.size() == 3, left, right);
  if (op[0] == '!') return values_.opposite(areEqual(op.size() == 3, left, right));
  const JsValue x = numeric(left);
  const JsValue y = numeric(right);
  const bool isLess = op[0] == '<';
  return op.size() == 1 ? order(Op::LessInt, Op::LessFloat, isLess ? x : y, isLess ? y : x)
                        : order(Op::AtMostInt, Op::AtMostFloat, isLess ? x : y, isLess ? y : x);
}

Value Operators::order(Op ofWholes, Op ofFloats, const JsValue& left, const JsValue& right) {
  if (left.kind == JsKind::Whole && right.kind == JsKind::Whole)
    return values_.apply(ofWholes, kBool, left.value, right.value);
  const Value x = values_.floatOf(nearestNumber(left));
  const Value y = values_.floatOf(nearestNumber(right));
  const auto isBig = [](const JsValue& side) { return side.kind == JsKind::Mixed ? side.isBig : Values::flag(false); };
  const auto byFloats = [&] { return values_.apply(ofFloats, kBool, x, y); };

  // Where a bigint's nearest float ties with the other side, their low bits decide.
  const auto bitsOf = [&](const JsValue& side) {
    return values_.chooseSlot(
        isBig(side), [&] { return side.bits; }, [&] { return values_.apply(Op::FloatToIntOrZero, kInt64, x); });
  };
  const auto byBits = [&] {
    const Value first = bitsOf(left);
    return values_.apply(ofWholes, kBool, values_.apply(Op::SubtractInt, kInt64, first, bitsOf(right)),
                         Values::integer(0));
  };
  return values_.chooseSlot(
      values_.either(isBig(left), isBig(right)),
      [&] { return values_.chooseSlot(values_.apply(Op::EqualFloat, kBool, x, y), byBits, byFloats); }, byFloats);
}

Value Operators::areEqual(bool isStrict, const JsValue& left, const JsValue& right) {
  Value areUndefined = values_.both(left.isUndefined, right.isUndefined);
  if (left.kind == JsKind::Undefined || right.kind == JsKind::Undefined) return areUndefined;
  if (left.isObject() || right.isObject()) values_.refuse("compares objects");
  Value isSame = Values::flag(false);
  if (left.isText() && right.isText()) {
    isSame = areEqualTexts(left, right);
  } else if (!isStrict || (!left.isText() && !right.isText() && left.isNumeric() == right.isNumeric())) {
    const JsValue x = numeric(withoutUndefined(left));
    const JsValue y = numeric(withoutUndefined(right));
    isSame = order(Op::EqualInt, Op::EqualFloat, x, y);
    const auto isBig = [&](const JsValue& side) {
      return isStrict && side.kind == JsKind::Mixed ? side.isBig : Values::flag(false);
    };
    isSame = values_.both(isSame, values_.apply(Op::EqualInt, kBool, isBig(x), isBig(y)));
  }
  const Value areDefined = values_.opposite(values_.either(left.isUndefined, right.isUndefined));
  return values_.either(areUndefined, values_.both(areDefined, isSame));
}

// Equal strings have one number.
Value Operators::areEqualTexts(const JsValue& left, const JsValue& right) {
  if (left.kind == JsKind::String && right.kind == JsKind::Enum) return areEqualTexts(right, left);
  if (left.kind == JsKind::Enum && left.type == right.type)
    return values_.apply(Op::EqualInt, kBool, left.value, right.value);
  if (left.kind == JsKind::Enum && right.kind == JsKind::String && right.text.types.empty()) {
    const std::vector<std::string>& names = values_.unit.type(left.type).values;
    return values_.apply(Op::EqualInt, kBool, left.value,
                         Values::integer(std::ranges::find(names, right.text.pieces[0]) - names.begin()));
  }
  const Value first = values_.stringOf(values_.textOf(withoutUndefined(left)));
  return values_.apply(Op::EqualInt, kBool, first, values_.stringOf(values_.textOf(withoutUndefined(right))));
}

}  // namespace arche::typescript
