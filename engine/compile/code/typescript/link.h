// Makes one JavaScript program of the prelude, a description of the model, and the TypeScript bodies.
#pragma once

#include <string>

#include "engine/compile/unit.h"

namespace arche::typescript {

// After every component is compiled, and again after any copies. A model whose TypeScript is all plain gets no script.
void link(Unit& unit);

// Writes `[a,b]`, through `appendItem(out, item)`.
template <typename Items, typename AppendItem>
void appendList(std::string& out, const Items& items, AppendItem appendItem) {
  out += '[';
  for (const auto& item : items) {
    if (out.back() != '[') out += ',';
    appendItem(out, item);
  }
  out += ']';
}

}  // namespace arche::typescript
