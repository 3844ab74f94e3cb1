// Scalars on their way between slots and JavaScript.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/base/text.h"
#include "engine/program/sequences.h"
#include "engine/run/script/turn.h"
#include "engine/vm/arithmetic.h"

namespace arche {

Index ScriptTurn::below(double number, std::size_t limit) {
  if (number >= 0 && number < static_cast<double>(limit)) return static_cast<Index>(number);
  throw BadRequest{};
}

double ScriptTurn::numberIn(const ScriptValue& value) {
  if (const double* number = std::get_if<double>(&value)) return *number;
  throw BadRequest{};
}

const std::string& ScriptTurn::textIn(const ScriptValue& value) {
  if (const std::string* text = std::get_if<std::string>(&value)) return *text;
  throw BadRequest{};
}

const Type& ScriptTurn::scalarAt(Index type, Index slot) const {
  const Type& whole = program_.types[type];
  if (whole.isScalar()) return whole;
  if (slot < whole.firstElement()) return program_.types[kInt64];
  if (whole.isSequence())
    return scalarAt(whole.element, (slot - whole.firstElement()) % program_.types[whole.element].size);
  const Field& field = *(std::ranges::upper_bound(whole.fields, slot, {}, &Field::offset) - 1);
  return scalarAt(field.type, slot - field.offset);
}

ScriptValue ScriptTurn::toScript(const Type& type, Slot slot) const {
  if (type.kind == TypeKind::String) {
    std::string text = body_.string(slot);
    for (std::size_t at = text.find('\0'); at != std::string::npos; at = text.find('\0', at))
      text.replace(at, 1, "\uFFFD");
    return text;
  }
  // A typed array would show a NaN's bits, which depend on the processor.
  if (type.kind == TypeKind::Float) return asFloat(canonicalSlot(asFloat(slot)));
  // `now()` is always a number, and one that was stored must not come back as a bigint, which would not mix with it.
  if (type.kind == TypeKind::Duration && body_.now() > kLargestExactInteger) return static_cast<double>(slot);
  const bool isUnsigned = type.kind == TypeKind::Unsigned;
  if (slot <= kLargestExactInteger && slot >= (isUnsigned ? 0 : -kLargestExactInteger))
    return static_cast<double>(slot);
  return isUnsigned ? concat(static_cast<std::uint64_t>(slot)) : concat(slot);
}

// As a store in the action language would.
Slot ScriptTurn::fromScript(const Type& type, const ScriptValue& value) {
  switch (type.kind) {
    case TypeKind::String:
      return body_.storage_.intern(part_.index, textIn(value));
    case TypeKind::Bool:
      return numberIn(value) != 0 ? 1 : 0;
    case TypeKind::Enum:
      return below(numberIn(value), type.values.size());
    case TypeKind::Float:
      return canonicalSlot(type.bits == 32 ? static_cast<float>(numberIn(value)) : numberIn(value));
    default:
      break;
  }
  Slot whole = 0;
  if (const std::string* digits = std::get_if<std::string>(&value)) {
    std::from_chars(digits->data(), digits->data() + digits->size(), whole);
  } else {
    const double number = type.kind == TypeKind::Duration ? std::round(numberIn(value)) : numberIn(value);
    if (!std::isfinite(number)) throw BadRequest{};
    whole = wrapToInt(number);
  }
  compute(type.kind == TypeKind::Unsigned ? Op::WrapUnsigned : Op::WrapSigned, whole, whole, 64 - type.bits);
  return whole;
}

ScriptValue ScriptTurn::takeLastPushed() {
  if (pushed_.empty()) throw BadRequest{};
  ScriptValue last = std::move(pushed_.back());
  pushed_.pop_back();
  return last;
}

void ScriptTurn::takePushed(const Type& type, Slot* slots) {
  if (type.isScalar()) *slots = fromScript(type, takeLastPushed());
  if (type.kind == TypeKind::List)
    slots[ListHeader::kCount] = below(numberIn(takeLastPushed()), std::size_t{type.length} + 1);
  for (std::size_t i = type.fields.size(); i-- > 0;)
    takePushed(program_.types[type.fields[i].type], slots + type.fields[i].offset);
  for (Index i = elementCount(type, slots); i-- > 0;)
    takePushed(program_.types[type.element], slots + offsetOfElement(program_, type, slots, i));
}

// They are read from the last, since any before them are left from a request that an exception cut short.
std::vector<Slot> ScriptTurn::takePushed(std::span<const Index> types) {
  std::size_t end = 0;
  for (const Index type : types) end += program_.types[type].size;
  std::vector<Slot> slots(end);
  for (std::size_t i = types.size(); i-- > 0;) {
    end -= program_.types[types[i]].size;
    takePushed(program_.types[types[i]], slots.data() + end);
  }
  pushed_.clear();
  return slots;
}

void ScriptTurn::offer(const Type& type, const Slot* slots) {
  if (type.isScalar()) return offered_.push_back(toScript(type, *slots));
  if (type.kind == TypeKind::List) offered_.emplace_back(static_cast<double>(elementCount(type, slots)));
  forEachInner(program_, type, slots, [&](Index inner, Index offset) { offer(program_.types[inner], slots + offset); });
}

void ScriptTurn::offer(std::span<const Index> types, const Slot* slots) {
  offered_.clear();
  taken_ = 0;
  for (const Index type : types) {
    offer(program_.types[type], slots);
    slots += program_.types[type].size;
  }
}

}  // namespace arche
