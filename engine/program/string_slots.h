// Where the strings are in a value. A slot holds only a string's number, which means nothing in another Program or
// another run, so whoever carries a value from one to the other has to find them.
#pragma once

#include "engine/program/program.h"

namespace arche {

// Calls `visit` with the position of each string in a value that starts at `at`.
template <typename Visit>
void forEachString(const Program& program, Index typeIndex, Index at, const Visit& visit) {
  const Type& type = program.types[typeIndex];
  if (typeIndex == kString) visit(at);
  for (const Field& field : type.fields) forEachString(program, field.type, at + field.offset, visit);
  for (Index i = 0; i < type.length; ++i) {
    forEachString(program, type.element, at + type.firstElement() + i * program.types[type.element].size, visit);
  }
}

}  // namespace arche
