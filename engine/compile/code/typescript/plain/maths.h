// JavaScript's own names that a plain body may use: `Math`, `Number` and a few more.
#pragma once

#include <optional>
#include <span>

#include "engine/compile/code/typescript/plain/operators.h"

namespace arche::typescript {

// The names are whole, as in `Math.PI`. These give nothing for one that has no bytecode.
std::optional<double> builtInConstant(std::string_view name);
std::optional<JsValue> callBuiltIn(Values& values, std::string_view name, std::span<const JsValue> arguments);

}  // namespace arche::typescript
