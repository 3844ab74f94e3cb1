// The names that may be written at a cursor.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/language/edit.h"
#include "engine/language/resolver.h"

namespace arche {

struct Completion {
  std::string label;
  std::string_view kind;  // as `kindName` gives it, or `keyword` or `property`
  std::string text;       // what to write
  std::string detail;
  std::string documentation;
  std::optional<Edit> import;  // that the name needs
};

struct Completions {
  Span typed;                    // what is there of the name, up to the cursor
  std::vector<Completion> list;  // the likeliest first; it is not filtered by what is typed
};

Completions completionsAt(Resolver& resolver, Index file, Index offset);

}  // namespace arche
