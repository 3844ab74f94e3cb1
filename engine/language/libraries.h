// The parts of the standard libraries that a model has not imported, and the edit that imports one.
#pragma once

#include <string_view>
#include <vector>

#include "engine/language/edit.h"
#include "engine/language/resolver.h"

namespace arche {

struct LibrarySymbol {
  std::string_view library;
  const Symbol* symbol;
};

// Over a model that imports every library. It is made at the first call.
Resolver& allLibraries();
std::vector<LibrarySymbol> unimportedSymbols(const Model& model, Kinds kinds);
// The line goes after the file's last import, or else after its opening comment.
Edit importEdit(Resolver& resolver, Index file, std::string_view library);

}  // namespace arche
