// Scalars on their way between slots and JavaScript.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/base/text.h"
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
  if (whole.kind == TypeKind::Array) return scalarAt(whole.element, slot % program_.types[whole.element].size);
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

std::vector<Slot> ScriptTurn::takePushed(std::span<const Index> types) {
  std::size_t count = 0;
  for (const Index type : types) count += program_.types[type].size;
  if (pushed_.size() < count) throw BadRequest{};
  // Any before these are left from a request that an exception cut short.
  auto next = pushed_.end() - static_cast<std::ptrdiff_t>(count);
  std::vector<Slot> slots;
  slots.reserve(count);
  for (const Index type : types) {
    for (Index slot = 0; slot < program_.types[type].size; ++slot)
      slots.push_back(fromScript(scalarAt(type, slot), *next++));
  }
  pushed_.clear();
  return slots;
}

void ScriptTurn::offer(std::span<const Index> types, const Slot* slots) {
  offered_.clear();
  taken_ = 0;
  for (const Index type : types) {
    for (Index slot = 0; slot < program_.types[type].size; ++slot)
      offered_.push_back(toScript(scalarAt(type, slot), *slots++));
  }
}

}  // namespace arche
