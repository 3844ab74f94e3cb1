// Python's integer arithmetic, which gives Python's result or fails. Two int64s take one checked instruction. A uint64,
// or a value that a mask may follow, takes the slower way of engine/vm/long_integers.h, and gives a long.
// A long has to fit an int64 when it is used, or, if a uint64 went into it, an int64 or a uint64.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "engine/compile/code/python/dynamic.h"
#include "engine/compile/code/python/masks.h"
#include "engine/vm/long_integers.h"

namespace arche::python {

class Integers {
 public:
  Integers(Unit& unit, Emitter& emitter) : unit_(unit), emitter_(emitter) {}

  [[nodiscard]] bool isLong(const Value& value) const;
  // A literal beyond 64 bits, as it is written.
  Value literal(std::string_view text, const Span& span);
  // Truncates toward zero.
  Value fromFloat(const Value& value, Reach reach, const Span& span);
  // Any arithmetic operator. An exponent is not negative, and neither it nor a shift's count is a long.
  Value binary(Operator op, const Value& left, const Value& right, Reach reach, const Span& span);
  Value roundedToDigits(const Value& value, const Value& digits, const Span& span);
  // The plain instructions that hashes are made of, when `op` is sure to keep only the low 64 bits of a sum or a
  // product. This changes the code of the operands, so nothing else may use them.
  std::optional<Value> plainMask(Operator op, const Value& left, const Value& right, const Span& span);

  // A constant in the first of int64 and uint64 that holds it. Anything else is left as it is.
  [[nodiscard]] Value shortened(const Value& value) const;
  // These fail at run time when the value does not fit. The first leaves anything but a long as it is.
  Dynamic narrowed(const Value& value, const Span& span);
  Value toInt64(const Value& value, const Span& span);
  // An int64 or a uint64, as bits.
  Value toBits(const Value& value, const Span& span);

 private:
  // Instructions, each with the plain one that gives the same low 64 bits.
  using PlainCode = std::vector<std::pair<Index, Op>>;

  Index longType(bool isUnsigned, const Span& span);
  [[nodiscard]] bool isUnsigned(const Value& value) const;
  [[nodiscard]] LongForm formOf(Index type) const;
  [[nodiscard]] std::optional<Value> constantMask(Operator op, const Value& value) const;
  std::optional<Value> inOneInstruction(Operator op, const Value& x, const Value& y, Reach reach, const Span& span);
  Index resultType(Operator op, const Value& x, const Value& y, Reach reach, const Span& span);
  Value apply(LongOp op, LongForm form, Index type, const Value& x, const Value& y, const Span& span);
  Value kept(const Value& value, LongForm form, Index type, const Span& span);
  [[nodiscard]] std::optional<PlainCode> plainCodeOf(const Value& value) const;
  [[nodiscard]] std::optional<PlainCode> plainCodeOf(const Value& x, const Value& y) const;

  Unit& unit_;
  Emitter& emitter_;
  std::map<Index, PlainCode> plainCode_;  // by the instruction that produces a long
};

}  // namespace arche::python
