// The locals that a cursor can see, found from the words that declare them. The compiler knows more of those in the
// action language and in Python, but only where their statements are whole.
#pragma once

#include "engine/language/site.h"
#include "engine/language/symbols.h"

namespace arche {

// The innermost first. They are those of the site's body, and the counters of the loops around it.
SymbolList localsAt(const Site& site, Symbols& symbols);

}  // namespace arche
