// Turns the text of a body, a guard or a delay into a function, whatever its language.
#pragma once

#include "engine/compile/code/statements.h"

namespace arche {

// Adds a `fn` with no code yet to the Program.
Index declareWrittenFunction(Unit& unit, ComponentInfo& component, const FunctionDecl& decl);

// These give kNone, or the number under which the text is listed as not simulated. Such a function writes its note
// and returns zero.
Index compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Body& body);
// The function returns a bool.
Index compileGuard(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code);

// Makes `context.function` return the expression.
void compileResult(Unit& unit, ComponentInfo& component, const BodyContext& context, Expr result);

}  // namespace arche
