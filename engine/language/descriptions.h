// What an editor shows of a symbol: its declaration as the text has it, with its type, and the comment that goes with
// it.
#pragma once

#include <string>

#include "engine/language/resolver.h"

namespace arche {

// One line, with no block or body.
std::string signatureOf(Resolver& resolver, const Symbol& symbol);
// The same, and then the members that a user of it needs, such as a message's fields or a component's params and ports.
std::string summaryOf(Resolver& resolver, const Symbol& symbol);
// The comments on the lines above the declaration, or at the end of its line. A part has its component's too.
std::string documentationOf(Resolver& resolver, const Symbol& symbol);
// The whole declaration.
Span extentOf(Resolver& resolver, const Symbol& symbol);

}  // namespace arche
