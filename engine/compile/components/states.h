// Finds a state for a transition, a `goto` or a test plan. The rule for its name is the StateTree's; this notes the
// use.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// The state that `name` means when it is written inside `scope`. Throws a SourceError when there is none, or several.
Index findState(const Unit& unit, const ComponentInfo& info, const Name& name, Index scope);

}  // namespace arche
