// Compiles an `assert`, whose error gives the values that its condition read.
#pragma once

#include <functional>

#include "engine/compile/code/expressions.h"

namespace arche {

// `condition` emits the code of a bool. `reason` emits that of a string, which runs only on failure, and may be empty.
void compileAssertion(Unit& unit, Emitter& emitter, Expressions& expressions, const Expr& written,
                      const std::function<Value()>& condition, const std::function<Value()>& reason, const Span& span);

}  // namespace arche
