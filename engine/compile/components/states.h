// The states of a machine, and the names that they go by.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// The state that `name` means when it is written inside `scope`. Throws a SourceError when there is none, or several.
Index findState(const Unit& unit, const ComponentInfo& info, const Name& name, Index scope);

}  // namespace arche
