// JavaScript's operators. A result is kept as an integer where the ranges of the operands prove that the float would be
// the same.
#pragma once

#include <string_view>

#include "engine/compile/code/typescript/plain/values.h"

namespace arche::typescript {

// Whether anything that a value goes into can tell -0 from 0.
enum class ZeroSign : bool { Matters, IsIgnored };

class Operators {
 public:
  explicit Operators(Values& values) : values_(values) {}

  JsValue unary(std::string_view op, const JsValue& operand, ZeroSign sign);
  JsValue binary(std::string_view op, const JsValue& left, const JsValue& right, ZeroSign sign);
  // `++` and `--`, which take a bigint too.
  JsValue stepped(const JsValue& number, int step);
  static bool isComparison(std::string_view op);
  static bool isBitwise(std::string_view op);
  Value compare(std::string_view op, const JsValue& left, const JsValue& right);

  // A Whole, a Real or a Mixed that is never undefined.
  JsValue numeric(const JsValue& value);
  // Likewise, and a bigint is an error; or becomes the nearest number.
  JsValue number(const JsValue& value, const char* problem = kMixesBigint);
  JsValue nearestNumber(const JsValue& value);
  JsValue toInt32(const JsValue& value, bool isUnsigned = false);
  // The low 32 bits are right.
  Value lowBitsOf(const JsValue& value);
  JsValue wrapped(const Value& integer, bool isUnsigned = false);
  Value isFinite(const JsValue& number);

 private:
  static constexpr const char* kMixesBigint = "TypeError: cannot convert bigint to number";

  JsValue ofNumbers(std::string_view op, const JsValue& left, const JsValue& right, ZeroSign sign);
  std::optional<JsValue> ofWholes(char op, const JsValue& left, const JsValue& right, ZeroSign sign);
  JsValue ofBits(std::string_view op, const JsValue& left, const JsValue& right);
  JsValue ofBigints(std::string_view op, const JsValue& left, const JsValue& right);
  JsValue bigint(double constant);
  Value areEqual(bool isStrict, const JsValue& left, const JsValue& right);
  Value areEqualTexts(const JsValue& left, const JsValue& right);
  Value order(Op ofWholes, Op ofFloats, const JsValue& left, const JsValue& right);

  Values& values_;
};

}  // namespace arche::typescript
