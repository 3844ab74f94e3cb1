// Evaluates what must be known before a run: constants, properties, lengths and first values.
#pragma once

#include <string>

#include "engine/compile/code/scope.h"

namespace arche {

// What one number means where an array is wanted. Only a quantity takes it for every element.
enum class OneNumber : bool { IsItself, FillsArray };

inline OneNumber oneNumberFor(const Variable& variable) {
  return variable.isContinuous() ? OneNumber::FillsArray : OneNumber::IsItself;
}
// `wanted`, or the type of its elements when a value of the type `written` is to fill it.
Index typeToConvertTo(const Unit& unit, Index written, Index wanted, OneNumber oneNumber);

class Constants {
 public:
  explicit Constants(Unit& unit, Scope scope = {}) : unit_(unit), scope_(std::move(scope)) {}

  // A value that its type cannot hold exactly is stored as a body would store it, with a warning, or is refused.
  enum class Loss : bool { Warns, IsRefused };

  // With no type, a number is an int64 or a float64.
  Constant evaluate(const Expr& expr, Index type, Loss loss = Loss::Warns, OneNumber oneNumber = OneNumber::IsItself);
  Slot integer(const Expr& expr);
  // Finite.
  double number(const Expr& expr);
  std::string string(const Expr& expr);
  Range range(const Expr& expr);
  // `what` names it in an error: "a latency".
  Time duration(const Expr& expr, std::string_view what);
  Time positiveDuration(const Expr& expr, std::string_view what);

  std::int32_t priority(const Expr& expr);

  Scope& scope() { return scope_; }

 private:
  Unit& unit_;
  Scope scope_;
};

}  // namespace arche
