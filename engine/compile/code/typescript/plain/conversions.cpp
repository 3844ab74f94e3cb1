// What could never be stored is left to QuickJS, which has the words for it.
#include "engine/compile/code/typescript/plain/conversions.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace arche::typescript {

Value Conversions::convert(const JsValue& value, Index type, const Text& name) {
  const TypeKind kind = values_.unit.type(type).kind;
  if (kind == TypeKind::Bool) return values_.truthOf(value);
  if (kind > TypeKind::Duration && value.mayBeUndefined) values_.refuse("stores what may be undefined");
  values_.failIf(value.isUndefined, [&] {
    return Text("TypeError: ") + name + (kind == TypeKind::String ? " must be a string" : " must be a number") +
           ", not undefined";
  });
  return convertOrZero(value, type, name);
}

Value Conversions::convertOrZero(const JsValue& value, Index type, const Text& name) {
  const TypeKind kind = values_.unit.type(type).kind;
  if (value.kind == JsKind::Undefined) return Value::constant(type, std::vector<Slot>(values_.unit.type(type).size));
  if (kind == TypeKind::Bool) return values_.truthOf(value);
  if (value.mayBeUndefined && (value.isObject() || (kind == TypeKind::String && value.kind != JsKind::String)))
    values_.refuse("stores what may be undefined");
  const JsValue given = withoutUndefined(value);
  if (kind == TypeKind::String) return values_.stringOf(values_.textOf(given));
  if (kind == TypeKind::Enum) return toEnum(given, type);
  if (kind == TypeKind::Float) {
    const Value number = values_.floatOf(operators_.nearestNumber(given));
    return type == kFloat32 ? values_.apply(Op::NarrowFloat, type, number) : number;
  }
  if (kind < TypeKind::Record) return toInteger(operators_.numeric(given), type);
  if (given.kind == JsKind::Literal) return fromLiteral(given, type, name);
  if (given.kind != JsKind::Data || given.type != type)
    values_.refuse(concat("stores something else as a ", values_.unit.type(type).name));
  return given.value;
}

Value Conversions::toInteger(const JsValue& value, Index type) {
  const bool isUnsigned = values_.unit.type(type).kind == TypeKind::Unsigned;
  const auto bits = static_cast<int>(values_.unit.type(type).bits);
  const auto ofFloat = [&] {
    const JsValue number = JsValue::real(value.value);
    values_.failIf(values_.opposite(operators_.isFinite(number)),
                   [&] { return Text("RangeError: ") + values_.textOf(number) + " cannot be stored in an integer"; });
    const Value whole = type == kDuration ? values_.apply(Op::Round, kFloat64, value.value) : value.value;
    return values_.apply(Op::FloatToIntOrZero, kInt64, whole);
  };
  Value integer = value.value;
  if (value.kind != JsKind::Whole)
    integer =
        value.kind == JsKind::Real ? ofFloat() : values_.chooseSlot(value.isBig, [&] { return value.bits; }, ofFloat);
  const Range range = rangeOfNarrow(values_.unit.type(type));
  if (bits < 64 && !value.isWholeWithin(range.low, range.high))
    integer = values_.apply(isUnsigned ? Op::WrapUnsigned : Op::WrapSigned, type, integer, Values::integer(64 - bits));
  integer.type = type;
  return integer;
}

Value Conversions::toEnum(const JsValue& value, Index type) {
  if (value.kind == JsKind::Enum && value.type == type) return value.value;
  const std::vector<std::string>& names = values_.unit.type(type).values;
  const auto found = std::ranges::find(names, value.text.pieces[0]);
  if (value.kind != JsKind::String || !value.text.types.empty() || found == names.end())
    values_.refuse(
        concat("stores what may be no value of ", values_.unit.type(type).name, "; write its values by that name"));
  return Value::scalar(type, found - names.begin());
}

Value Conversions::fromLiteral(const JsValue& literal, Index type, const Text& name) {
  const Type wanted = values_.unit.type(type);
  const Index count = sizeOf(literal.items);
  const auto isField = [&](const std::string& key) { return values_.unit.fieldNamed(type, key) != kNone; };
  const bool fits =
      wanted.kind == TypeKind::Record
          ? !literal.isArray && std::ranges::all_of(literal.keys, isField) &&
                (literal.type == kNone || literal.type == type)
          : literal.isArray && (wanted.kind == TypeKind::List ? count <= wanted.length : count == wanted.length);
  if (!fits) values_.refuse(concat("stores something else as a ", wanted.name));

  Emitter& emitter = values_.emitter;
  const Value whole = emitter.temporary(type, values_.span);
  const auto fill = [&](Index offset, Index inner, const Value& value) {
    emitter.store(partOf(values_.unit, whole, inner, offset), value, values_.span);
  };
  if (wanted.kind == TypeKind::List) {
    emitter.emit({Op::Clear, wanted.size, whole.at}, values_.span);
    fill(ListHeader::kCount, kInt64, Values::integer(count));
  }
  for (Index i = 0; literal.isArray && i < count; ++i) {
    fill(wanted.firstElement() + i * values_.unit.type(wanted.element).size, wanted.element,
         convert(literal.items[i], wanted.element, name + concat('[', i, ']')));
  }
  for (const Field& field : wanted.fields) {
    const auto given = static_cast<Index>(std::ranges::find(literal.keys, field.name) - literal.keys.begin());
    fill(field.offset, field.type,
         convertOrZero(given < count ? literal.items[given] : JsValue::undefined(), field.type,
                       name + concat('.', field.name)));
  }
  return whole;
}

JsValue Conversions::finiteNumber(const JsValue& value, std::string_view user) {
  if (!value.isNumeric()) values_.refuse(concat("gives `", user, "` what is no number"));
  JsValue number = operators_.nearestNumber(value);
  values_.failIf(values_.opposite(operators_.isFinite(number)), [&] {
    // No bigint comes here, so only its float is shown.
    JsValue shown = value;
    shown.kind = std::min(shown.kind, JsKind::Real);
    return Text(concat("TypeError: ", user, " takes a finite number, not ")) + values_.textOf(shown);
  });
  return number;
}

// Only -0 itself gives -0.
JsValue Conversions::nearestWhole(const JsValue& number) {
  if (number.kind == JsKind::Whole) return number;
  const Value rounded = values_.apply(Op::Round, kFloat64, number.value);
  return JsValue::real(values_.chooseSlot(
      values_.apply(Op::LessFloat, kBool, number.value, Value::real(0)),
      [&] { return values_.apply(Op::AddFloat, kFloat64, rounded, Value::real(0)); }, [&] { return Value(rounded); }));
}

Value Conversions::delayOf(const JsValue& value, std::string_view verb) {
  const JsValue delay = nearestWhole(finiteNumber(value, verb));
  values_.failIf(operators_.compare("<", delay, JsValue::number(0)), [&] {
    return Text(concat("RangeError: cannot ", verb, " a negative time: ")) + values_.textOf(delay) + "ns";
  });
  if (delay.kind == JsKind::Whole) return delay.value;
  const Value bounded = values_.apply(Op::MinFloat, kFloat64, delay.value, Value::real(0x1p62));
  return values_.apply(Op::MinInt, kDuration, values_.apply(Op::FloatToIntOrZero, kInt64, bounded),
                       Values::integer(kNever));
}

}  // namespace arche::typescript
