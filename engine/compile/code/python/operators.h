// Python's operators and conversions. Its numbers are a bool, an int64, a uint64 or a float64; a duration is an int64.
// Only `convert`, `truth`, `unary` and `binary` also take the longs of integers.h, and the last two may give one.
// Valid Python that cannot be simulated throws an Unsupported.
#pragma once

#include "engine/compile/code/python/collections.h"
#include "engine/compile/code/python/integers.h"
#include "engine/compile/code/typing_rules.h"

namespace arche::python {

class Operators {
 public:
  Operators(Unit& unit, Emitter& emitter)
      : unit_(unit),
        emitter_(emitter),
        shared_(unit, emitter),
        integers_(unit, emitter),
        collections_(unit, emitter, *this) {}

  // The type under which Python sees a value of the model's.
  [[nodiscard]] Index seenAs(Index type) const;
  [[nodiscard]] Value seen(Value value) const;

  Dynamic each(const Dynamic& value, const Span& span, const std::function<Dynamic(const Value&)>& work) {
    return forEachCase(unit_, emitter_, value, span, work);
  }
  // The same value with no long among its cases.
  Dynamic narrowed(const Dynamic& value, const Span& span);
  Integers& integers() { return integers_; }
  Collections& collections() { return collections_; }
  Value truth(const Dynamic& value, const Span& span);
  // As a store would.
  Value convert(const Dynamic& value, Index type, const Span& span);
  // `what` names its use.
  Value integer(const Dynamic& value, std::string_view what, const Span& span);
  // A bool counts as an integer. Throws for anything that is no number; `what` is what needs one.
  [[nodiscard]] Value number(const Value& value, std::string_view what, const Span& span) const;

  Dynamic unary(Operator op, const Dynamic& value, const Name& symbol, Reach reach);
  // Any but `and` and `or`.
  Dynamic binary(Operator op, const Dynamic& left, const Dynamic& right, const Name& symbol,
                 Reach reach = Reach::Int64);
  // `challenger` if it compares as `op` to `holder`, else `holder`: one step of `min` or `max`.
  Dynamic better(Operator op, const Dynamic& holder, const Dynamic& challenger, const Name& symbol);

 private:
  using PairWork = std::function<Dynamic(const Value&, const Value&)>;
  Dynamic eachPair(const Dynamic& left, const Dynamic& right, const Span& span, const PairWork& work);
  Value compare(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value compareNumbers(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value convertNumber(const Value& value, Index type, const Span& span);
  [[nodiscard]] bool isWhole(const Value& value) const;
  Dynamic operate(Operator op, const Value& left, const Value& right, const Name& symbol, Reach reach);
  Value onOtherTypes(Operator op, const Value& left, const Value& right, const Name& symbol);
  Dynamic power(const Value& base, const Value& exponent, const Span& span, Reach reach);
  Value onFloats(Op op, const Value& left, const Value& right, const Span& span);

  Unit& unit_;
  Emitter& emitter_;
  TypingRules shared_;
  Integers integers_;
  Collections collections_;
};

}  // namespace arche::python
