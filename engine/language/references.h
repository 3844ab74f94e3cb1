// Every place that names a symbol, for references and rename.
#pragma once

#include <string>
#include <vector>

#include "engine/language/resolver.h"

namespace arche {

struct Occurrence {
  Span span;
  bool isDeclaration = false;
  // In TypeScript's `{ n }` the name is both a field and a value, so renaming one of them needs `{ n: m }`.
  enum class Shorthand : std::uint8_t { No, AsField, AsValue } shorthand = Shorthand::No;
};

struct References {
  // The symbols that share the name and must keep sharing it: the fields that one name reads from several messages, and
  // a handler's parameter with the field that it takes.
  SymbolList symbols;
  std::vector<Occurrence> occurrences;  // in the order of the text
  // Words of that spelling whose meaning is not known, as in TypeScript, whose types are not checked.
  std::vector<Span> doubts;
};

// With no symbols when no name of the model's is there.
References referencesAt(Resolver& resolver, Index file, Index offset);

// Why they cannot be renamed, or nothing. With an empty name, it looks only at the symbols.
std::string renameFault(const Resolver& resolver, const References& references, std::string_view name);
// What a rename writes in place of the old name.
std::string renamed(const Occurrence& occurrence, std::string_view oldName, std::string_view newName);

}  // namespace arche
