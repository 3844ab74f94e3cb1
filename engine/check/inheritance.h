// `extends`. The compiler is given one declaration with the base's members and the component's own, so nothing after
// this needs to know of bases.
#pragma once

#include <deque>

#include "engine/check/declarations.h"

namespace arche {

// Points the row of each component that extends another at a merged declaration, which it adds to `merged`.
// It gives up when a base cannot be found, since every use of an inherited member would be one more error.
void mergeWithBases(Declarations& declared, std::deque<ComponentDecl>& merged, const Sources& sources,
                    Diagnostics& diagnostics);

}  // namespace arche
