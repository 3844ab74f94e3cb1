// Lengths that read params: those of arrays, lists and arrays of ports. A component's layout and code are fixed, so it
// is compiled once with its params' defaults, and once more for each other set of lengths that a system asks for.
#pragma once

#include "engine/compile/code/constants.h"

namespace arche {

// Which a name means when it is both. Only ports and quantities take the param.
enum class Namesake : bool { IsConstant, IsParam };

// A length or a type that is written in the component.
Slot lengthIn(Unit& unit, ComponentInfo& component, const Expr& written, Namesake namesake);
Index typeIn(Unit& unit, ComponentInfo& component, const TypeExpr& written, Namesake namesake = Namesake::IsConstant);
// Whether a param can have its value only once the lengths are known.
bool followsSizes(const Unit& unit, const ComponentInfo& component, const VariableDecl& param);

// The component for a part whose params `values` reads: `declared` itself, or a copy of it.
Index componentSizedFor(Unit& unit, const ComponentInfo& declared, Constants& values, const Name& part);

}  // namespace arche
