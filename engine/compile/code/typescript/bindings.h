// What the free names of a TypeScript body stand for.
#pragma once

#include <optional>
#include <string>

#include "engine/compile/code/scope.h"

namespace arche::typescript {

struct Binding {
  std::string description;  // a `Binding` of engine/script/prelude/model.ts
  bool isModels = false;    // the model declares it
  bool isField = false;
  bool givesWay = false;  // to a global of its name
};

// Nothing for a name that is left to JavaScript.
std::optional<Binding> bind(Unit& unit, const MessageContext& message, const Name& name);

// Whether it is one of the API's functions that wait for a message, a condition or a lock.
bool awaits(std::string_view name);

}  // namespace arche::typescript
