// Translates a body or a guard in TypeScript, and gives it bytecode that runs its JavaScript. If it proves to be plain
// (plain/plain.h), it later gets bytecode of its own.
#pragma once

#include "engine/compile/code/statements.h"
#include "engine/compile/code/typescript/plain/tree.h"

namespace arche::typescript {

struct Translated {
  BodyContext context;
  Span opening;
  Syntax tree;  // if its syntax is plain
  // Its entry among the script's bodies, and the model's place for each line of that.
  std::string source;
  std::vector<Index> linePlaces;
  // See engine/script/translator/reach.ts.
  std::vector<std::string> replaces;
  bool mayCatch = false;
  bool usesGlobals = false;       // it may leave something there
  bool mayChangeGlobals = false;  // itself, in a model where any body uses them
};

// For a function that answers at once, `code` is an expression. Throws a SourceError.
void compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code,
                 const Span& opening);

// What a body does before its own code, wherever that runs.
void emitOpening(Unit& unit, ComponentInfo& component, Emitter& emitter, const BodyContext& context, const Span& span);

// A note for each body that runs in QuickJS, which says why.
std::vector<Diagnostic> explainBodies(const Unit& unit);

}  // namespace arche::typescript
