// Compiles a Python body to the same bytecode as the action language, so that it runs as fast and can be snapshotted.
#pragma once

#include "engine/compile/code/statements.h"
#include "engine/syntax/python/python.h"

namespace arche::python {

// Compiles `statements` as the code of `context.function`; errors go to the diagnostics. If they turn out to be
// outside the subset, it compiles and reports nothing, and says why.
std::optional<Unsupported> compileStatements(Unit& unit, ComponentInfo& component, const BodyContext& context,
                                             Block statements, const Span& span);

}  // namespace arche::python
