// What the free names of a TypeScript body stand for.
#pragma once

#include <optional>
#include <string>

#include "engine/compile/code/scope.h"

namespace arche::typescript {

struct Binding {
  enum class Kind : std::uint8_t { Api, Field, Constant, Type, Table, Function, Library };

  Kind kind = Kind::Api;
  std::string description;  // a `Binding` of engine/script/prelude/model.ts
  Index row = kNone;        // of a type, a table or a function
  const Constant* constant = nullptr;
  bool givesWay = false;  // to a global of its name

  [[nodiscard]] bool isModels() const { return kind != Kind::Api; }
};

// Nothing for a name that is left to JavaScript.
std::optional<Binding> bind(Unit& unit, const MessageContext& message, const Name& name);

// Whether it is one of the API's functions that wait for a message, a condition or a lock.
bool awaits(std::string_view name);

}  // namespace arche::typescript
