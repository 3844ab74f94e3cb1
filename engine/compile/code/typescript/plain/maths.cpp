// The functions that engine/script/prelude/globals.ts routes to the engine are the same functions here.
#include "engine/compile/code/typescript/plain/maths.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace arche::typescript {
namespace {

class MathCalls {
 public:
  MathCalls(Values& values, std::span<const JsValue> arguments)
      : values_(values), operators_(values), arguments_(arguments) {}

  std::optional<JsValue> call(std::string_view name) {
    if (name == "Math.min" || name == "Math.max") return extreme(name == "Math.min");
    if (name == "Math.hypot") {
      Value length = Value::real(0);
      for (std::size_t i = 0; i < arguments_.size(); ++i)
        length = values_.apply(Op::Hypot, kFloat64, length, realAt(i));
      return arguments_.empty() || std::ranges::count(arguments_, JsKind::Mixed, &JsValue::kind) == 0
                 ? std::optional(JsValue::real(length))
                 : std::nullopt;
    }
    if (arguments_.size() == 2 && name == "Math.imul") {
      const Value left = operators_.lowBitsOf(arguments_[0]);
      return operators_.wrapped(values_.apply(Op::MultiplyInt, kInt64, left, operators_.lowBitsOf(arguments_[1])));
    }
    if (arguments_.size() == 2 && (name == "Math.pow" || name == "Math.atan2")) {
      const Value left = name == "Math.pow" ? values_.floatOf(operators_.number(arguments_[0])) : realAt(0);
      return JsValue::real(values_.apply(name == "Math.pow" ? Op::ScriptPow : Op::Atan2, kFloat64, left, realAt(1)));
    }
    if (arguments_.size() != 1) return std::nullopt;
    return name.starts_with("Math.") ? ofOneNumber(name.substr(5)) : ofOneValue(name, arguments_[0]);
  }

 private:
  // For a function that the engine computes, whose arguments go through `+`.
  Value realAt(std::size_t which) {
    return values_.floatOf(operators_.unary("+", arguments_[which], ZeroSign::Matters));
  }

  JsValue extreme(bool isLeast) {
    JsValue best = JsValue::number(isLeast ? HUGE_VAL : -HUGE_VAL);
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const JsValue next = operators_.number(arguments_[i]);
      const auto pick = [&](double x, double y) { return isLeast ? std::min(x, y) : std::max(x, y); };
      if (i == 0) {
        best = values_.pinned(next);
      } else if (best.kind == JsKind::Whole && next.kind == JsKind::Whole) {
        best = JsValue::whole(values_.apply(isLeast ? Op::MinInt : Op::MaxInt, kInt64, best.value, next.value),
                              {pick(best.range.low, next.range.low), pick(best.range.high, next.range.high)});
      } else {
        // Only two zeros need JavaScript's own rule.
        const Value x = values_.floatOf(best);
        const Value y = values_.floatOf(next);
        const bool isNeverZero = y.isConstant && asFloat(y.slots[0]) != 0;
        const Op op =
            isNeverZero ? (isLeast ? Op::MinFloat : Op::MaxFloat) : (isLeast ? Op::LeastFloat : Op::GreatestFloat);
        best = JsValue::real(values_.apply(op, kFloat64, x, y));
      }
    }
    return best;
  }

  std::optional<JsValue> ofOneNumber(std::string_view name) {
    static const std::map<std::string_view, Op> kRouted{
        {"sin", Op::Sin},     {"cos", Op::Cos},     {"tan", Op::Tan},   {"asin", Op::Asin},   {"acos", Op::Acos},
        {"atan", Op::Atan},   {"sinh", Op::Sinh},   {"cosh", Op::Cosh}, {"tanh", Op::Tanh},   {"asinh", Op::Asinh},
        {"acosh", Op::Acosh}, {"atanh", Op::Atanh}, {"exp", Op::Exp},   {"expm1", Op::Expm1}, {"cbrt", Op::Cbrt},
        {"log", Op::Ln},      {"log1p", Op::Log1p}, {"log2", Op::Log2}, {"log10", Op::Log10}};
    static const std::map<std::string_view, Op> kExact{
        {"abs", Op::AbsFloat}, {"sqrt", Op::Sqrt},  {"fround", Op::NarrowFloat}, {"floor", Op::Floor},
        {"ceil", Op::Ceil},    {"round", Op::Ceil}, {"trunc", Op::Truncate},     {"sign", Op::AbsFloat}};
    if (kRouted.contains(name)) return JsValue::real(values_.apply(kRouted.at(name), kFloat64, realAt(0)));
    if (!kExact.contains(name)) return std::nullopt;

    const JsValue number = operators_.number(arguments_[0]);
    if (number.kind == JsKind::Whole && name != "sqrt" && name != "fround") return ofWhole(name, number);
    const Value x = values_.floatOf(number);
    const Value result = values_.apply(kExact.at(name), kFloat64, x);
    if (name == "round") {
      // Halves go up.
      const Value halfBelow = values_.apply(Op::SubtractFloat, kFloat64, result, Value::real(0.5));
      const Value isPast = values_.apply(Op::LessFloat, kBool, x, halfBelow);
      return JsValue::real(
          values_.apply(Op::SubtractFloat, kFloat64, result, values_.apply(Op::IntToFloat, kFloat64, isPast)));
    }
    if (name != "sign") return JsValue::real(result);
    const auto sign = [&] {
      return values_.chooseSlot(
          values_.apply(Op::LessFloat, kBool, x, Value::real(0)), [] { return Value::real(-1); },
          [] { return Value::real(1); });
    };
    return JsValue::real(values_.chooseSlot(values_.truthOf(number), sign, [&] { return Value(x); }));
  }

  JsValue ofWhole(std::string_view name, const JsValue& whole) {
    if (name == "abs")
      return JsValue::whole(values_.apply(Op::AbsInt, kInt64, whole.value),
                            {0, std::max(-whole.range.low, whole.range.high)});
    if (name != "sign") return whole;
    const Value atMostOne = values_.apply(Op::MinInt, kInt64, whole.value, Values::integer(1));
    return JsValue::whole(values_.apply(Op::MaxInt, kInt64, atMostOne, Values::integer(-1)), {-1, 1});
  }

  std::optional<JsValue> ofOneValue(std::string_view name, const JsValue& value) {
    if (name == "Number") return operators_.nearestNumber(value);
    if (name == "Boolean") return JsValue::boolean(values_.truthOf(values_.pinned(value)));
    if (name == "String") return JsValue::string(values_.textOf(values_.pinned(value)));
    const bool converts = name == "isNaN" || name == "isFinite";
    if (!converts && name != "Number.isNaN" && name != "Number.isFinite" && name != "Number.isInteger")
      return std::nullopt;
    if (!converts && !value.isNumeric()) return JsValue::boolean(Values::flag(false));

    const JsValue number = converts ? operators_.number(value) : operators_.nearestNumber(value);
    const Value x = values_.floatOf(number);
    Value holds = name.ends_with("NaN") ? values_.apply(Op::UnequalFloat, kBool, x, x) : operators_.isFinite(number);
    if (name.ends_with("Integer"))
      holds = values_.both(holds, values_.apply(Op::EqualFloat, kBool, x, values_.apply(Op::Floor, kFloat64, x)));
    if (converts) return JsValue::boolean(holds);
    const Value isNoNumber =
        values_.either(value.isUndefined, value.kind == JsKind::Mixed ? value.isBig : Values::flag(false));
    return JsValue::boolean(values_.both(holds, values_.opposite(isNoNumber)));
  }

  Values& values_;
  Operators operators_;
  std::span<const JsValue> arguments_;
};

}  // namespace

std::optional<double> builtInConstant(std::string_view name) {
  using Limits = std::numeric_limits<double>;
  static const std::map<std::string_view, double> kConstants{{"NaN", Limits::quiet_NaN()},
                                                             {"Infinity", HUGE_VAL},
                                                             {"Math.PI", std::numbers::pi},
                                                             {"Math.E", std::numbers::e},
                                                             {"Math.LN2", std::numbers::ln2},
                                                             {"Math.LN10", std::numbers::ln10},
                                                             {"Math.LOG2E", std::numbers::log2e},
                                                             {"Math.LOG10E", std::numbers::log10e},
                                                             {"Math.SQRT2", std::numbers::sqrt2},
                                                             {"Math.SQRT1_2", std::numbers::sqrt2 / 2},
                                                             {"Number.NaN", Limits::quiet_NaN()},
                                                             {"Number.POSITIVE_INFINITY", HUGE_VAL},
                                                             {"Number.NEGATIVE_INFINITY", -HUGE_VAL},
                                                             {"Number.EPSILON", Limits::epsilon()},
                                                             {"Number.MAX_VALUE", Limits::max()},
                                                             {"Number.MIN_VALUE", Limits::denorm_min()},
                                                             {"Number.MAX_SAFE_INTEGER", 0x1p53 - 1},
                                                             {"Number.MIN_SAFE_INTEGER", 1 - 0x1p53}};
  const auto found = kConstants.find(name);
  return found == kConstants.end() ? std::nullopt : std::optional(found->second);
}

std::optional<JsValue> callBuiltIn(Values& values, std::string_view name, std::span<const JsValue> arguments) {
  return MathCalls(values, arguments).call(name);
}

}  // namespace arche::typescript
