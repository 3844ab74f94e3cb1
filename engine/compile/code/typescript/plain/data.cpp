// Fields and elements. The part's own arrays refuse an index that is out of range, as engine/script/prelude/places.ts
// and lists.ts do. Any other array is JavaScript's, and gives `undefined`.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {

JsValue BodyCompiler::member(const Syntax& node) {
  if (std::optional<JsValue> own = ofSelf(node)) return *own;
  if (node.kind == Kind::Element) {
    const JsValue owner = held(value(node[0]), node[1]);
    return element(owner, value(node[1], ZeroSign::IsIgnored));
  }
  if (bindingOf(node) || !builtInNameOf(node).empty()) return name(node);
  if (const Index type = typeNamed(node[0]); type != kNone && unit_.type(type).kind == TypeKind::Enum)
    return values_.load(conversions_.convert(JsValue::string(node.text), type, {}));
  const JsValue owner = value(node[0]);
  requireDefined(owner, node.text);
  return owner.kind == JsKind::Message ? fieldOfMessage(owner, node.text) : field(owner, node.text);
}

void BodyCompiler::requireDefined(const JsValue& owner, const std::string& property) {
  values_.failIf(owner.isUndefined, [&] {
    return concat("TypeError: cannot read property ", property.empty() ? "" : concat('\'', property, "' "),
                  "of undefined");
  });
}

JsValue BodyCompiler::inside(const JsValue& owner, const Value& place, const Text& step) {
  JsValue loaded = values_.load(place, owner.text + step);
  if (loaded.isObject()) loaded.variable = owner.variable;
  loaded.isPlace = loaded.isPlace || owner.isPlace;
  return loaded.isObject() && loaded.isPlace ? values_.pinned(loaded) : loaded;
}

JsValue BodyCompiler::lengthOf(const JsValue& sequence) {
  const Value count = expressions_.sequences().count(sequence.value, span());
  return JsValue::whole(count.isConstant ? count : Value::located(kInt64, count.at),
                        {0, static_cast<double>(typeOf(sequence).length)});
}

JsValue BodyCompiler::field(const JsValue& owner, const std::string& name) {
  if (owner.kind == JsKind::Literal) {
    const auto given = static_cast<std::size_t>(std::ranges::find(owner.keys, name) - owner.keys.begin());
    if (given < owner.keys.size()) return owner.items[given];
  } else if (owner.kind == JsKind::Data && typeOf(owner).isSequence()) {
    if (name == "length") return lengthOf(owner);
  } else if (const Index found = owner.kind == JsKind::Data ? unit_.fieldNamed(owner.type, name) : kNone;
             found != kNone) {
    const Field& declared = typeOf(owner).fields[found];
    return inside(owner, partOf(unit_, owner.value, declared.type, declared.offset), "." + name);
  }
  refuse(concat("uses `.", name, '`'));
}

JsValue BodyCompiler::asOption(const JsValue& message, Index type) {
  return values_.load(Value::located(type, message.payload));
}

Value BodyCompiler::isInstance(const JsValue& object, Index type) {
  if (unit_.type(type).kind != TypeKind::Record) refuse("uses `instanceof` on an enum");
  if (object.kind != JsKind::Message)
    return values_.both(Values::flag(object.type == type), values_.opposite(object.isUndefined));
  Value isOne = Values::flag(false);
  for (const auto& [choice, option] : object.options) {
    if (option == type)
      isOne = values_.either(isOne, values_.apply(Op::EqualInt, kBool, object.value, Values::integer(choice)));
  }
  return isOne;
}

JsValue BodyCompiler::fieldOfMessage(const JsValue& message, const std::string& name) {
  std::set<Index> carriers;
  bool isInAll = true;
  for (const auto& [choice, type] : message.options) {
    const bool hasIt = unit_.fieldNamed(type, name) != kNone;
    if (hasIt) carriers.insert(type);
    isInAll = isInAll && hasIt;
  }
  if (carriers.empty()) refuse(concat("uses `.", name, "`, which no message that it may get has"));
  // A bare field is read with no test that there is a message.
  const bool isSure = isInAll && !(message.mayBeUndefined && context_.message.fieldsAreBare);
  if (carriers.size() == 1) {
    const JsValue option = asOption(message, *carriers.begin());
    JsValue found = field(option, name);
    if (isSure) return found;
    // An array is not copied only to say that it may not be there.
    if (found.isObject()) {
      found.mayBeUndefined = true;
      found.isUndefined = values_.opposite(isInstance(message, option.type));
      return found;
    }
  }
  Values::Junction junction(values_);
  for (const Index type : carriers) {
    const bool isLast = isSure && type == *carriers.rbegin();
    const Index other = isLast ? kNone : emitter_.jumpUnless(isInstance(message, type), span());
    junction.arrive(field(asOption(message, type), name));
    if (!isLast) emitter_.land(other);
  }
  if (!isSure) junction.arrive(JsValue::undefined());
  return junction.finish();
}

// The key as an int64 of its own, and whether it is a whole number from 0 up to `count`.
std::pair<Value, Value> BodyCompiler::indexBelow(const JsValue& key, const Value& count) {
  if (!key.isNumeric() || key.mayBeUndefined) refuse("uses a key that may be no number");
  const JsValue number = values_.pinned(operators_.nearestNumber(key));
  const bool isWhole = number.kind == JsKind::Whole;
  const Value index = isWhole ? number.value : values_.apply(Op::FloatToIntOrZero, kInt64, number.value);
  const auto isBelow = [&] {
    const bool isKnown = isWhole && count.isConstant && number.range.high < static_cast<double>(count.slots[0]);
    return isKnown ? Values::flag(true) : values_.apply(Op::LessInt, kBool, index, count);
  };
  const auto no = [] { return Values::flag(false); };
  const auto isInRange = [&] {
    const bool isNatural = isWhole && number.range.low >= 0;
    return isNatural ? isBelow()
                     : values_.chooseSlot(values_.apply(Op::AtMostInt, kBool, Values::integer(0), index), isBelow, no);
  };
  if (isWhole) return {index, isInRange()};
  const Value isExact =
      values_.apply(Op::EqualFloat, kBool, values_.apply(Op::IntToFloat, kFloat64, index), number.value);
  return {index, values_.chooseSlot(isExact, isInRange, no)};
}

// In an array or a list of the part's.
Value BodyCompiler::elementPlace(const JsValue& owner, const JsValue& key) {
  const JsValue length = lengthOf(owner);
  const auto [index, isValid] = indexBelow(key, length.value);
  values_.failIf(values_.opposite(isValid), [&] {
    const Text problem =
        Text("RangeError: the index ") + values_.textOf(operators_.nearestNumber(key)) + " is out of range; ";
    if (typeOf(owner).kind == TypeKind::List) return problem + owner.text + " holds " + values_.textOf(length);
    return problem + concat("it must be from 0 to ", typeOf(owner).length - 1);
  });
  return expressions_.sequences().at(owner.value, index, span());
}

JsValue BodyCompiler::element(const JsValue& owner, const JsValue& key) {
  if (owner.kind == JsKind::Literal) {
    const bool isFixed =
        owner.isArray && key.value.isConstant && key.isWholeWithin(0, static_cast<double>(owner.items.size()) - 1);
    if (!isFixed) refuse("indexes an array of its own; keep it in a var, or in a `const` of the model");
    return owner.items[static_cast<std::size_t>(key.range.low)];
  }
  if (owner.kind != JsKind::Data || !typeOf(owner).isSequence())
    refuse("indexes what is no array or list of the model's");
  requireDefined(owner, "");
  if (owner.variable != kNone) {
    const JsValue kept = values_.pinned(key);
    const Value place = elementPlace(owner, kept);
    if (unit_.type(place.type).isScalar()) return inside(owner, place, {});
    return inside(owner, place,
                  typeOf(owner).kind == TypeKind::List
                      ? Text("[…]")
                      : Text("[") + values_.textOf(operators_.nearestNumber(kept)) + "]");
  }
  const std::pair<Value, Value> index = indexBelow(key, lengthOf(owner).value);
  return values_.choose(
      index.second, [&] { return inside(owner, expressions_.sequences().at(owner.value, index.first, span()), {}); },
      JsValue::undefined);
}

// `later` is worked out between this and the store.
BodyCompiler::Reference BodyCompiler::reference(const Syntax& target, const Syntax& later) {
  Reference found;
  if (const Local* local = target.kind == Kind::Name ? findLocal(target.text) : nullptr;
      local != nullptr && local->value) {
    found.local = static_cast<std::size_t>(local - locals_.data());
    return found;
  }
  if (const Member* variable = memberOfSelf(target, Member::Kind::Variable)) {
    found.owner.variable = variable->index;
    found.place = placeOfVariable(*pathInSelf(target));
    found.name = "self." + *pathInSelf(target);
    return found;
  }
  if (target.kind == Kind::Member || target.kind == Kind::Element) found.owner = held(value(target[0]), later);
  if (found.owner.variable == kNone) refuse("assigns to what is neither a local nor the part's data");
  const Type type = typeOf(found.owner);
  if (target.kind == Kind::Element && type.isSequence()) {
    found.owner = held(found.owner, target[1]);
    found.key = values_.pinned(value(target[1], ZeroSign::IsIgnored));
    return found;
  }
  const Index row = target.kind == Kind::Member ? unit_.fieldNamed(found.owner.type, target.text) : kNone;
  if (row == kNone && (type.kind != TypeKind::List || target.text != "length"))
    refuse(concat("assigns to `.", target.text, '`'));
  if (row != kNone) found.place = partOf(unit_, found.owner.value, type.fields[row].type, type.fields[row].offset);
  found.name = found.owner.text + ("." + target.text);
  return found;
}

JsValue BodyCompiler::read(const Reference& reference) {
  if (reference.local != kNone) return *locals_[reference.local].value;
  if (reference.key) return element(reference.owner, *reference.key);
  return reference.place.type == kNone ? lengthOf(reference.owner) : inside(reference.owner, reference.place, {});
}

void BodyCompiler::write(const Reference& reference, const JsValue& value) {
  const JsValue& owner = reference.owner;
  if (reference.local != kNone) return storeLocal(reference.local, value);
  if (reference.key && typeOf(owner).kind == TypeKind::List) return writeInList(owner, *reference.key, value);
  if (!reference.key && reference.place.type == kNone) {
    if (!value.isWholeWithin(0, 0) || value.mayBeUndefined) refuse("sets a list's length to something other than 0");
    return clearList(owner);
  }
  const Value place = reference.key ? elementPlace(owner, *reference.key) : reference.place;
  const bool mayFail = value.mayBeUndefined || value.isObject();
  const Text name = reference.key && mayFail
                        ? owner.text + "[" + values_.textOf(operators_.nearestNumber(*reference.key)) + "]"
                        : reference.name;
  storeInPart(place, owner.variable, conversions_.convert(value, place.type, name));
}

void BodyCompiler::storeInPart(const Value& place, Index variable, const Value& value) {
  if (!place.readOnly.empty()) refuse("assigns to what cannot change");
  if (!unit_.type(place.type).isScalar()) reliance_.replaced.insert(variable);
  emitter_.store(place, value, span());
}

void BodyCompiler::requireOwnList(const JsValue& list) {
  if (list.variable == kNone || typeOf(list).kind != TypeKind::List || !list.value.readOnly.empty())
    refuse("changes what is no list of the part's");
}

void BodyCompiler::requireRoom(const JsValue& list, const Value& index) {
  const Index capacity = typeOf(list).length;
  values_.failIf(values_.apply(Op::AtMostInt, kBool, Values::integer(capacity), index), [&] {
    return Text("RangeError: ") + list.text +
           concat(" is full, at a length of ", capacity, "; test its length first, or declare it with more room");
  });
}

// An index past the end makes the list longer, with zeros.
void BodyCompiler::writeInList(const JsValue& list, const JsValue& key, const JsValue& value) {
  requireOwnList(list);
  Sequences& sequences = expressions_.sequences();
  const std::pair<Value, Value> index = indexBelow(key, Values::integer(Slot{1} << 32U));
  values_.failIf(values_.opposite(index.second), [&] {
    return Text("RangeError: cannot set ") + values_.textOf(operators_.nearestNumber(key)) + " of " + list.text +
           ", which is a list";
  });
  requireRoom(list, index.first);
  const Index type = typeOf(list).element;
  const Value zero = conversions_.convertOrZero(JsValue::undefined(), type, {});
  const auto padTo = [&](Op comparison) {
    const Index start = emitter_.beginLoop();
    const Index end = emitter_.jumpUnless(values_.apply(comparison, kBool, lengthOf(list).value, index.first), span());
    sequences.push(list.value, zero, span());
    emitter_.emit({Op::Loop, start}, span());
    emitter_.land(end);
  };
  padTo(Op::LessInt);
  const Value converted = emitter_.variable(conversions_.convert(value, type, list.text + "[…]"), span());
  padTo(Op::AtMostInt);
  storeInPart(sequences.at(list.value, index.first, span()), list.variable, converted);
}

// The list holds something.
JsValue BodyCompiler::takeFromList(const JsValue& list, Sequences::End end) {
  if (!unit_.type(typeOf(list).element).isScalar()) reliance_.replaced.insert(list.variable);
  return values_.load(emitter_.variable(expressions_.sequences().pop(list.value, end, span()), span()));
}

void BodyCompiler::clearList(const JsValue& list) {
  requireOwnList(list);
  if (!unit_.type(typeOf(list).element).isScalar()) reliance_.replaced.insert(list.variable);
  expressions_.sequences().clear(list.value, span());
}

}  // namespace arche::typescript
