// TypeScript that needs nothing of QuickJS becomes bytecode with JavaScript's own meaning.
#pragma once

#include "engine/compile/unit.h"

namespace arche::typescript {

// Decides for each body that has been translated since the last call. One that is plain gets its bytecode in place of
// its call of QuickJS. All the functions that they call must have been compiled.
void compilePlainBodies(Unit& unit);

}  // namespace arche::typescript
