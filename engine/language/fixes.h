// The edits that carry out a diagnostic's cure.
#pragma once

#include <string>
#include <vector>

#include "engine/language/edit.h"
#include "engine/language/resolver.h"

namespace arche {

struct Fix {
  std::string title;
  std::vector<Edit> edits;  // in the diagnostic's file, in the order of the text
};

// The likeliest first. There are none for a cure that needs a person's choice.
std::vector<Fix> fixesFor(Resolver& resolver, const Diagnostic& diagnostic);

}  // namespace arche
