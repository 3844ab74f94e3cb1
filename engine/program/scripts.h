// What a Program holds of its TypeScript.
#pragma once

#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// What a call of TypeScript has to do with JavaScript's globals.
enum GlobalsUse : Index {
  kNoGlobals,      // no body of the model keeps anything there
  kSharesGlobals,  // some body does
  kChangesGlobals,
};

// The types of a function that is in TypeScript, or that TypeScript may call.
struct Signature {
  Index function = kNone;
  Index component = kNone;  // kNone for a top-level function
  Index result = kNone;
  std::vector<Index> parameters;
};

struct Scripts {
  // One JavaScript program: the prelude, a description of the model, and every body. Empty when there is no body.
  std::string source;
  std::vector<Index> linePlaces;  // for each line of it, from 0; kNone outside the bodies
  std::vector<Signature> signatures;
  std::vector<std::vector<Index>> networkInputs;  // for each component, the variables that its equations read
};

}  // namespace arche
