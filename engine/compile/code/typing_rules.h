// The typing rules: which instructions an operator or a conversion comes to, for the types of its values.
#pragma once

#include <string>

#include "engine/compile/code/emitter.h"

namespace arche {

class TypingRules {
 public:
  TypingRules(Unit& unit, Emitter& emitter) : unit_(unit), emitter_(emitter) {}

  // As a store would: integers wrap and floats truncate.
  Value convert(const Value& value, Index type, const Span& span);
  // For where a `5` that has lost its unit must not pass for a duration.
  void refuseBareNumber(const Value& value, const Span& span) const;
  Value toFloat(const Value& value, const Span& span);
  // An integer, or a float that is known to be whole. `what` names its use.
  Value toIndex(const Value& value, std::string_view what, const Span& span);
  // A float of nanoseconds, to the nearest.
  Value toDuration(const Value& nanoseconds, const Span& span);
  // An enum's value as its number, and back.
  Value numberOf(const Value& value, const Span& span);
  Value enumFromNumber(const Value& number, Index type, const Span& span);

  Value unary(Operator op, const Value& value, const Name& symbol);
  // Any but `and` and `or`, whose right side may not run.
  Value binary(Operator op, const Value& left, const Value& right, const Name& symbol);
  // The type that holds both, for `min`, `max` and the two arms of an `if`; kNone when there is none.
  [[nodiscard]] Index commonType(Index a, Index b) const;

  [[nodiscard]] TypeKind kindOf(const Value& value) const { return unit_.type(value.type).kind; }
  [[nodiscard]] bool isInteger(const Value& value) const { return unit_.type(value.type).isInteger(); }
  [[nodiscard]] bool isNumber(const Value& value) const { return unit_.type(value.type).isNumber(); }
  // "an int32", "a Pose".
  [[nodiscard]] std::string aType(Index type) const;

 private:
  [[nodiscard]] bool isBareNumber(const Value& value, const Span& span) const;
  [[nodiscard]] std::string lostUnit(const Span& span) const;
  Value toInteger(const Value& value, Index type, const Span& span);
  Value enumFromString(const Value& value, Index type, const Span& span);
  [[nodiscard]] SourceError cannotConvert(const Value& value, Index type, const Span& span) const;
  [[nodiscard]] SourceError cannotApply(const Value& left, const Value& right, const Name& symbol) const;

  Value integerArithmetic(Operator op, const Value& left, const Value& right, Index type, const Span& span);
  Value floatArithmetic(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value durationArithmetic(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value concatenate(const Value& left, const Value& right, const Span& span);
  Value compare(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value compareScalars(Operator op, bool asFloats, const Value& left, const Value& right, const Span& span);
  Value allEqual(const Value& left, const Value& right, const Name& symbol);

  Unit& unit_;
  Emitter& emitter_;
};

}  // namespace arche
