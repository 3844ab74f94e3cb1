// Asks each language service about one place, and checks what holds of any answer.
#pragma once

#include <stdexcept>

#include "engine/language/completion.h"
#include "engine/language/descriptions.h"
#include "engine/language/fixes.h"
#include "engine/language/formatter.h"
#include "engine/language/references.h"

namespace arche::test {

// Gives how many completions there were. Throws when an answer lies outside its file, or its edits overlap.
inline std::size_t askEveryService(const Model& model, Index offset) {
  Resolver resolver(model);
  const auto require = [](bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
  };
  const auto requireInOrder = [&](const std::vector<Edit>& edits) {
    Index at = 0;
    for (const auto& [span, text] : edits) {
      require(at <= span.begin && span.begin <= span.end && span.end <= model.sources().whole(span.file).end,
              "an edit is out of place");
      at = span.end;
    }
  };
  for (const auto* list : {&model.checked().diagnostics, &model.checked().furtherDiagnostics}) {
    for (const Diagnostic& diagnostic : *list) {
      for (const Fix& fix : fixesFor(resolver, diagnostic)) requireInOrder(fix.edits);
    }
  }
  requireInOrder(formatEdits(model.sources(), 0));
  for (const Symbol* symbol : resolver.symbols.inFile(0)) {
    const Span extent = extentOf(resolver, *symbol);
    require(extent.begin <= symbol->name.span.begin && symbol->name.span.end <= extent.end,
            "a name is outside its declaration");
  }
  const References references = referencesAt(resolver, 0, offset);
  for (const Symbol* symbol : references.symbols)
    require(!summaryOf(resolver, *symbol).empty(), "a symbol has no summary");
  for (const Occurrence& occurrence : references.occurrences)
    require(model.sources().text(occurrence.span) == references.symbols[0]->name.text,
            "a reference is spelt otherwise");
  const Completions completions = completionsAt(resolver, 0, offset);
  require(completions.typed.begin <= offset && completions.typed.end == offset, "what is typed is not at the cursor");
  return completions.list.size();
}

}  // namespace arche::test
