// The variables of a component that TypeScript in QuickJS finds in an array of floats, so that it need not ask for
// each.
#pragma once

#include <vector>

#include "engine/program/program.h"

namespace arche {

// Each turn copies them all.
constexpr Index kMostSharedVariables = 48;

// Its first params and vars that are numbers or bools.
inline std::vector<Index> sharedVariablesOf(const Program& program, const Component& component) {
  std::vector<Index> shared;
  for (Index i = 0; i < component.variables.size() && shared.size() < kMostSharedVariables; ++i) {
    const Variable& variable = component.variables[i];
    const Type& type = program.types[variable.type];
    if (!variable.isContinuous() && (type.isNumber() || type.kind == TypeKind::Bool || type.kind == TypeKind::Duration))
      shared.push_back(i);
  }
  return shared;
}

}  // namespace arche
