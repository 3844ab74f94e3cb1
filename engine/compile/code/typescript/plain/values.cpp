// A value takes up to four slots: its own, whether it is undefined, and two for a bigint.
#include "engine/compile/code/typescript/plain/values.h"

#include <algorithm>
#include <cmath>

namespace arche::typescript {

bool Shape::operator==(const Shape& other) const {
  return kind == other.kind && type == other.type && bigness == other.bigness &&
         mayBeUndefined == other.mayBeUndefined &&
         (kind != JsKind::Whole || (range.low == other.range.low && range.high == other.range.high));
}

Text Text::operator+(const Text& more) const {
  Text all = *this;
  all.pieces.back() += more.pieces.front();
  all.pieces.insert(all.pieces.end(), more.pieces.begin() + 1, more.pieces.end());
  all.types.insert(all.types.end(), more.types.begin(), more.types.end());
  all.values.insert(all.values.end(), more.values.begin(), more.values.end());
  return all;
}

namespace {

JsValue ofKind(JsKind kind, Value slot) {
  JsValue made;
  made.kind = kind;
  made.value = std::move(slot);
  return made;
}

Text showing(Index type, std::vector<Value> values) {
  Text text;
  text.pieces.emplace_back();
  text.types = {type};
  text.values = std::move(values);
  return text;
}

Index slotTypeOf(const Shape& shape) {
  // clang-format off
  switch (shape.kind) {
    case JsKind::Boolean: return kBool;
    case JsKind::Real: case JsKind::Mixed: return kFloat64;
    case JsKind::String: return kString;
    case JsKind::Enum: case JsKind::Data: return shape.type;
    default: return kInt64;
  }
  // clang-format on
}

}  // namespace

JsValue JsValue::undefined() {
  JsValue made = ofKind(JsKind::Undefined, Values::integer(0));
  made.mayBeUndefined = true;
  made.isUndefined = Values::flag(true);
  return made;
}

JsValue JsValue::boolean(Value flag) { return ofKind(JsKind::Boolean, std::move(flag)); }

JsValue JsValue::whole(Value integer, Range range) {
  JsValue made = ofKind(JsKind::Whole, std::move(integer));
  made.value.type = kInt64;
  const double known = made.value.isConstant ? static_cast<double>(made.value.slots[0]) : 0;
  made.range = made.value.isConstant ? Range{known, known} : range;
  return made;
}

JsValue JsValue::real(Value number) {
  return number.isConstant ? JsValue::number(asFloat(number.slots[0])) : ofKind(JsKind::Real, std::move(number));
}

JsValue JsValue::number(double constant) {
  const bool isWhole =
      std::fabs(constant) < 0x1p53 && constant == std::trunc(constant) && floatSlot(constant) != floatSlot(-0.0);
  return isWhole ? whole(Values::integer(static_cast<Slot>(constant)), {})
                 : ofKind(JsKind::Real, Value::real(constant));
}

JsValue JsValue::string(Text content) {
  JsValue made = ofKind(JsKind::String, {});
  made.text = std::move(content);
  return made;
}

Value Values::apply(Op op, Index type, const Value& left, const Value& right) {
  Value result = emitter.apply(op, type, left, right, span);
  result.producer = kNone;
  return result;
}

Value Values::produce(const Instruction& instruction, Index type) {
  return Value::located(type, emitter.produce(instruction, type, span).at);
}

Value Values::both(const Value& one, const Value& other) {
  if (one.isConstant) return one.slots[0] != 0 ? other : one;
  return other.isConstant ? both(other, one) : apply(Op::BitAnd, kBool, one, other);
}

Value Values::either(const Value& one, const Value& other) {
  if (one.isConstant) return one.slots[0] != 0 ? one : other;
  return other.isConstant ? either(other, one) : apply(Op::BitOr, kBool, one, other);
}

JsValue Values::mixed(const Value& number, bool isUnsigned) {
  JsValue made = ofKind(JsKind::Mixed, apply(isUnsigned ? Op::UnsignedToFloat : Op::IntToFloat, kFloat64, number));
  made.bigness = isUnsigned ? Bigness::Unsigned : Bigness::Signed;
  made.bits = number;
  made.bits.type = kInt64;
  const Value isHigh = apply(Op::LessInt, kBool, integer(kLargestExactInteger), number);
  made.isBig = either(isHigh, apply(Op::LessInt, kBool, number, integer(isUnsigned ? 0 : -kLargestExactInteger)));
  return made.isBig.isConstant && made.isBig.slots[0] == 0 ? JsValue::real(made.value) : made;
}

JsValue Values::load(const Value& place, const Text& name) {
  const TypeKind kind = unit.type(place.type).kind;
  if (!unit.type(place.type).isScalar()) {
    JsValue data = ofKind(JsKind::Data, place);
    data.value.producer = kNone;
    data.type = place.type;
    data.text = name;
    return data;
  }
  const Value slot = place.isConstant ? place : Value::located(place.type, emitter.read(place, span));
  const auto bits = static_cast<int>(unit.type(place.type).bits);
  JsValue loaded = ofKind(JsKind::Enum, slot);
  if (kind == TypeKind::Enum) {
    loaded.type = place.type;
  } else if (kind == TypeKind::Bool) {
    loaded = JsValue::boolean(slot);
  } else if (kind == TypeKind::Float) {
    loaded = JsValue::real(slot);
  } else if (kind == TypeKind::String) {
    loaded = JsValue::string(slot.isConstant ? Text(unit.program.strings[static_cast<Index>(slot.slots[0])])
                                             : showing(kString, {slot}));
  } else if (bits < 64) {
    loaded = JsValue::whole(slot, rangeOfNarrow(unit.type(place.type)));
  } else {
    loaded = mixed(slot, kind == TypeKind::Unsigned);
  }
  // Once `now()` itself is rounded, every duration is.
  if (kind == TypeKind::Duration && loaded.kind == JsKind::Mixed) {
    const auto isEarly = [&] {
      return apply(Op::AtMostInt, kBool, produce({Op::Now}, kInt64), integer(kLargestExactInteger));
    };
    loaded.isBig = chooseSlot(loaded.isBig, isEarly, [] { return flag(false); });
  }
  loaded.isPlace = !slot.isConstant && spaceOf(slot.at) == Space::Part;
  return loaded;
}

JsValue Values::pinned(const JsValue& value) {
  if (!value.isPlace) return value;
  JsValue copy = value;
  copy.isPlace = false;
  const auto pin = [this](Value& slots) {
    if (slots.type != kNone && !slots.isConstant) slots = emitter.variable(slots, span);
  };
  for (Value* slots : {&copy.value, &copy.isUndefined, &copy.isBig, &copy.bits}) pin(*slots);
  for (Value& shown : copy.text.values) pin(shown);
  return copy;
}

Shape Values::joined(const Shape& one, const Shape& other) const {
  if (one.kind > other.kind) return joined(other, one);
  Shape all = other;
  all.mayBeUndefined = one.mayBeUndefined || other.mayBeUndefined;
  const bool isAlike = one.kind == other.kind && one.type == other.type;
  if (all.kind > JsKind::Data) refuse("keeps an object where it may change, or chooses between objects");
  if (one.kind != JsKind::Undefined && !isAlike && !(one.isNumeric() && other.isNumeric()))
    refuse("has a variable or a choice whose values are of different types");
  if (isAlike) all.range = {std::min(one.range.low, other.range.low), std::max(one.range.high, other.range.high)};
  if (isAlike && one.bigness != other.bigness) all.bigness = std::max({one.bigness, other.bigness, Bigness::Exact});
  return all;
}

JsValue Values::reserve(const Shape& shape) {
  JsValue place = ofKind(shape.kind, emitter.temporary(slotTypeOf(shape), span));
  static_cast<Shape&>(place) = shape;
  if (shape.mayBeUndefined) place.isUndefined = emitter.temporary(kBool, span);
  if (shape.kind == JsKind::String) place.text = showing(kString, {place.value});
  if (shape.kind == JsKind::Mixed) {
    place.isBig = emitter.temporary(kBool, span);
    place.bits = emitter.temporary(kInt64, span);
  }
  return place;
}

void Values::assign(const JsValue& place, const JsValue& value) {
  if (value.variable != kNone) refuse("keeps a record or an array of the part's where it may change; use `const`");
  Value slots = value.value;
  if (value.kind == JsKind::Undefined) {
    slots = Value::constant(place.value.type, std::vector<Slot>(unit.type(place.value.type).size));
  } else if (place.value.type == kFloat64) {
    slots = floatOf(value);
  } else if (place.kind == JsKind::String) {
    slots = stringOf(value.text);
  }
  emitter.store(place.value, slots, span);
  if (place.mayBeUndefined) emitter.store(place.isUndefined, value.isUndefined, span);
  if (place.kind != JsKind::Mixed) return;
  const bool isMixed = value.kind == JsKind::Mixed;
  emitter.store(place.isBig, isMixed ? value.isBig : flag(false), span);
  emitter.store(place.bits, isMixed ? value.bits : integer(0), span);
}

// The shape of the result is known only after the last way, so each jumps to a store of its own there.
void Values::Junction::arrive(JsValue value) {
  if (value.kind == JsKind::Data && value.variable == kNone)
    value.value = values_.emitter.variable(value.value, values_.span);
  ways_.emplace_back(std::move(value), values_.emitter.emit({Op::Jump}, values_.span));
}

JsValue Values::Junction::finish() {
  Emitter& into = values_.emitter;
  Shape shape = ways_[0].first;
  for (const auto& way : ways_) shape = values_.joined(shape, way.first);
  JsValue result = values_.reserve(shape);
  std::vector<Index> ends;
  for (std::size_t i = ways_.size(); i-- > 0;) {
    const auto& [value, jump] = ways_[i];
    i + 1 == ways_.size() && jump + 1 == into.here() ? into.rewind(jump) : into.land(jump);
    values_.assign(result, value);
    if (i > 0) ends.push_back(into.emit({Op::Jump}, values_.span));
  }
  into.landAll(ends);
  return result;
}

JsValue Values::choose(const Value& holds, const Maker& ifSo, const Maker& ifNot) {
  if (holds.isConstant) return holds.slots[0] != 0 ? ifSo() : ifNot();
  Junction junction(*this);
  const Index otherwise = emitter.jumpUnless(holds, span);
  junction.arrive(ifSo());
  emitter.land(otherwise);
  junction.arrive(ifNot());
  return junction.finish();
}

Value Values::chooseSlot(const Value& holds, const std::function<Value()>& ifSo, const std::function<Value()>& ifNot) {
  if (holds.isConstant) return holds.slots[0] != 0 ? ifSo() : ifNot();
  Value result = emitter.temporary(kInt64, span);
  const Index otherwise = emitter.jumpUnless(holds, span);
  const Value first = ifSo();
  emitter.store(result, first, span);
  const Index end = emitter.emit({Op::Jump}, span);
  emitter.land(otherwise);
  emitter.store(result, ifNot(), span);
  emitter.land(end);
  result.type = first.type;
  return result;
}

void Values::fail(const Text& text) { emitter.fail({text.pieces, text.types}, text.values, span); }

void Values::failIf(const Value& holds, const std::function<Text()>& text) {
  if (holds.isConstant && holds.slots[0] == 0) return;
  const Index top = emitter.top();
  const Index skip = emitter.jumpUnless(holds, span);
  fail(text());
  emitter.land(skip);
  emitter.releaseTo(top);
}

Text Values::textOf(const JsValue& value) {
  if (value.isObject()) refuse("makes text of a whole record or array; show its numbers");
  if (value.kind == JsKind::Undefined) return "undefined";
  if (value.kind == JsKind::String && !value.mayBeUndefined) return value.text;
  if (value.kind != JsKind::Mixed && !value.mayBeUndefined) return showing(slotTypeOf(value), {value.value});

  // The run says which type to show.
  Value type = integer(slotTypeOf(value));
  Value slot = value.kind == JsKind::String ? stringOf(value.text) : value.value;
  const auto overrideIf = [&](const Value& holds, Index otherType, const Value& otherSlot) {
    type = chooseSlot(holds, [&] { return integer(otherType); }, [&] { return type; });
    slot = chooseSlot(holds, [&] { return otherSlot; }, [&] { return slot; });
  };
  if (value.kind == JsKind::Mixed) {
    if (value.bigness > Bigness::Unsigned)
      refuse("shows the result of two 64-bit integers, which may be a bigint; write Number(x)");
    overrideIf(value.isBig, value.bigness == Bigness::Signed ? kInt64 : kUint64, value.bits);
  }
  overrideIf(value.isUndefined, kString, integer(unit.string("undefined")));
  return showing(kNone, {type, slot});
}

Instruction Values::formatted(Op op, const Text& text) {
  const Index first = emitter.top();
  for (const Value& shown : text.values) emitter.variable(shown, span);
  unit.program.formats.push_back({text.pieces, text.types, emitter.top() - first});
  return {.op = op, .n = sizeOf(unit.program.formats) - 1, .b = operand(Space::Frame, first)};
}

Value Values::stringOf(const Text& text) {
  if (text.types.empty()) return Value::scalar(kString, unit.string(text.pieces[0]));
  const bool isOneString =
      text.types == std::vector<Index>{kString} && text.pieces[0].empty() && text.pieces[1].empty();
  return isOneString ? text.values[0] : produce(formatted(Op::Format, text), kString);
}

void Values::log(const Text& text) { emitter.emit(formatted(Op::Log, text), span); }

Value Values::floatOf(const JsValue& number) {
  Value real = number.kind >= JsKind::Real ? number.value : apply(Op::IntToFloat, kFloat64, number.value);
  real.type = kFloat64;
  return real;
}

Value Values::truthOf(const JsValue& value) {
  switch (value.kind) {
    case JsKind::Boolean:
      return value.value;
    case JsKind::Undefined:
    case JsKind::Whole:
      return apply(Op::UnequalInt, kBool, value.value, integer(0));
    case JsKind::Mixed:
      if (value.bigness == Bigness::LowBits)
        refuse("tests a product of 64-bit integers, which may be a bigint; write Number(x)");
      [[fallthrough]];
    case JsKind::Real:
      return apply(Op::LessFloat, kBool, Value::real(0), apply(Op::AbsFloat, kFloat64, value.value));
    case JsKind::String:
      return apply(Op::UnequalInt, kBool, stringOf(value.text), integer(0));
    default:
      return opposite(value.isUndefined);
  }
}

}  // namespace arche::typescript
