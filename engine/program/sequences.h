// Reads the elements of an array or a list, in order.
#pragma once

#include "engine/program/program.h"

namespace arche {

inline Index elementCount(const Type& type, const Slot* value) {
  return type.kind == TypeKind::List ? ListHeader::count(value, type.length) : type.length;
}

// From the start of the value.
inline Index offsetOfElement(const Program& program, const Type& type, const Slot* value, Index index) {
  const Index place = type.kind == TypeKind::List ? ListHeader::placeOf(value, index, type.length) : index;
  return type.firstElement() + place * program.types[type.element].size;
}

// Calls `visit` with the type and the offset of each field, or of each element that the value holds.
template <typename Visit>
void forEachInner(const Program& program, const Type& type, const Slot* value, const Visit& visit) {
  for (const Field& field : type.fields) visit(field.type, field.offset);
  for (Index i = 0; i < elementCount(type, value); ++i) visit(type.element, offsetOfElement(program, type, value, i));
}

}  // namespace arche
