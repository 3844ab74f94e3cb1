// A JavaScript value as one of the model's types, with the checks of engine/script/prelude/values.ts and arguments.ts.
#pragma once

#include "engine/compile/code/typescript/plain/operators.h"

namespace arche::typescript {

class Conversions {
 public:
  Conversions(Values& values, Operators& operators) : values_(values), operators_(operators) {}

  // `name` is what an error calls it.
  Value convert(const JsValue& value, Index type, const Text& name);
  // The same, where `undefined` stands for zero.
  Value convertOrZero(const JsValue& value, Index type, const Text& name);

  // For an argument of the API's function `user`.
  JsValue finiteNumber(const JsValue& value, std::string_view user);
  // Halves go away from zero.
  JsValue nearestWhole(const JsValue& number);
  // A duration, for `wait` or `consume`.
  Value delayOf(const JsValue& value, std::string_view verb);

 private:
  Value toInteger(const JsValue& value, Index type);
  Value toEnum(const JsValue& value, Index type);
  Value fromLiteral(const JsValue& literal, Index type, const Text& name);

  Values& values_;
  Operators& operators_;
};

}  // namespace arche::typescript
