// Compiles a body or a guard in TypeScript: its JavaScript joins the Program's script, and its bytecode runs that.
#pragma once

#include "engine/compile/code/statements.h"

namespace arche::typescript {

// For a function that answers at once, `code` is an expression. Throws a SourceError.
void compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code,
                 const Span& opening);

}  // namespace arche::typescript
