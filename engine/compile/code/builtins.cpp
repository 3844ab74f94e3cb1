// The action language's built-in functions. The maths functions come from the one table that the VM and the equations
// also use, so that all three agree.
#include "engine/compile/code/builtins.h"

#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/shared_functions.h"
#include "engine/program/maths_functions.h"

namespace arche {
namespace {

#define ARCHE_LIST_FUNCTION(name, op, formula, arguments, value) \
  MathsFunction{name, Op::op, arguments, Formula::formula},
constexpr std::array kMaths{ARCHE_MATHS_FUNCTIONS(ARCHE_LIST_FUNCTION)};
#undef ARCHE_LIST_FUNCTION

bool isRounding(Op op) { return op == Op::Round || op == Op::Floor || op == Op::Ceil; }

constexpr auto kYieldingNames = std::to_array<std::string_view>(
    {"sign", "push", "pop", "clear", "observe", "uniform", "randint", "exponential", "lognormal"});

}  // namespace

const std::vector<std::string>& builtInNames() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names{"clamp", "int", "float", "len",  "now",   "ms",
                                   "us",    "ns",  "s",     "rand", "gauss", "seconds"};
    names.insert(names.end(), kYieldingNames.begin(), kYieldingNames.end());
    for (const MathsFunction& function : kMaths) names.emplace_back(function.name);
    return names;
  }();
  return kNames;
}

bool isBuiltIn(std::string_view name) {
  return std::ranges::count(builtInNames(), name) > 0 && std::ranges::count(kYieldingNames, name) == 0;
}

std::optional<random::Distribution> findDistribution(std::string_view name) {
  const auto* found = std::ranges::find(random::kDistributionNames, name);
  if (found == random::kDistributionNames.end()) return std::nullopt;
  return static_cast<random::Distribution>(found - random::kDistributionNames.begin());
}

std::span<const MathsFunction> mathsFunctions() { return kMaths; }

const MathsFunction* findMaths(std::string_view name) {
  const auto* found = std::ranges::find(kMaths, name, &MathsFunction::name);
  return found == kMaths.end() ? nullptr : found;
}

void requireArguments(const Expr& call, std::size_t fewest, std::size_t most) {
  const std::size_t given = call.operands.size();
  if (given >= fewest && given <= most) return;
  constexpr std::size_t kFew = 3;
  std::string count = concat(fewest);
  if (most > fewest) count += most > kFew ? " or more" : concat(" to ", most);
  throw SourceError(call.span,
                    concat(call.name.text, " takes ", count, " argument", most == 1 ? "" : "s", ", not ", given));
}

bool isExtreme(const Expr& call) {
  const std::string& name = call.name.text;
  return name == "min" || name == "max" || name == "clamp";
}

void requireExtremeArguments(const Expr& call) {
  constexpr std::size_t kMostArguments = 1000;
  const bool isClamp = call.name.text == "clamp";
  requireArguments(call, isClamp ? 3 : 2, isClamp ? 3 : kMostArguments);
}

bool keepsLarger(const Expr& call, std::size_t argument) {
  return call.name.text == "clamp" ? argument == 1 : call.name.text == "max";
}

std::vector<Value> Expressions::arguments(const Expr& call, std::size_t fewest, std::size_t most) {
  requireArguments(call, fewest, most);
  std::vector<Value> values;
  for (const Expr& argument : call.operands) {
    for (Value& earlier : values) earlier = heldAcross(earlier, argument);
    values.push_back(value(argument));
  }
  return values;
}

SourceError Expressions::unknownFunction(const Expr& call) const {
  const std::string& name = call.name.text;
  std::vector<std::string> names = unit_.declared.names(Namespace::Callable);
  names.insert(names.end(), builtInNames().begin(), builtInNames().end());
  if (scope_.component != nullptr) {
    for (const auto& entry : scope_.component->functions) names.insert(names.begin(), entry.first);
  }
  const std::optional<std::string> near = name == "log" ? "ln" : nearestName(name, names);
  std::string cure = near ? concat("did you mean `", *near, "`?") : "declare it with `fn`";
  const std::size_t dot = name.find('.');
  if (dot != std::string::npos && !unit_.declared.isLibrary({name.substr(0, dot), call.name.span}))
    cure = "a value has no methods; write push(q, x), pop(q), clear(q), len(q) or observe(stat, x)";
  if (name == "append") cure = "write push(q, x)";
  if (name == "wait_until") cure = "write `wait until x > 1`";
  if (name == "lock" || name == "acquire") cure = "hold a lock for a block, as in `with bus { … }`";
  if (name == "normal") cure = "write mean + deviation * gauss()";
  if (name == "recv" || name == "call") cure = "write `let m = recv rx ACK`, or `let r = call tx READ -> DATA`";
  if (const Index type = findDeclaredType(unit_, call.name); type != kNone)
    cure = concat("write its fields in braces, as in `", name, " { x: 1 }`");
  return {call.name.span, concat("unknown function `", name, "`; ", cure)};
}

Value Expressions::builtIn(const Expr& call) {
  const std::string& name = call.name.text;
  if (std::ranges::count(builtInNames(), name) == 0) throw unknownFunction(call);
  if (useStatistic(call)) return {};
  if (name == "push" || name == "pop" || name == "clear") return onList(call);
  if (const auto distribution = findDistribution(name)) return drawn(call, *distribution);
  if (isExtreme(call)) return extreme(call);
  if (name == "now" || name == "rand" || name == "gauss") return fromRun(call);
  const MathsFunction* maths = findMaths(name);
  if (maths == nullptr || !maths->isOnlyOfFloats()) return ofOneValue(call, arguments(call, 1, 1)[0]);

  std::vector<Value> values = arguments(call, maths->arguments, maths->arguments);
  if (isRounding(maths->op) && typing_.isInteger(values[0])) {
    // `ceil(7 / 2)` was meant to be 4, where `floor` only says that the remainder is not wanted.
    if (maths->op != Op::Floor) warnOfSlip(unit_, values[0]);
    values[0].slip = nullptr;
    return emitter_.pinned(values[0], call.span);
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = typing_.convert(values[i], kFloat64, call.operands[i].span);
  Value result = emitter_.apply(maths->op, kFloat64, values.front(), values.back(), call.span);
  result.isWhole = isRounding(maths->op);
  return result;
}

Value Expressions::extreme(const Expr& call) {
  requireExtremeArguments(call);
  const std::vector<Value> values = arguments(call, 0, call.operands.size());
  Index type = values[0].type;
  for (const Value& next : values) type = type == kNone ? kNone : typing_.commonType(type, next.type);
  if (type == kNone || !(unit_.type(type).isNumber() || type == kDuration)) {
    throw SourceError(call.span, concat(call.name.text, " takes numbers, or durations"));
  }
  Value result = typing_.convert(values[0], type, call.operands[0].span);
  for (std::size_t i = 1; i < values.size(); ++i) {
    const bool larger = keepsLarger(call, i);
    Op op = larger ? Op::MaxInt : Op::MinInt;
    if (type == kUint64) op = larger ? Op::MaxUnsigned : Op::MinUnsigned;
    if (type == kFloat64) op = larger ? Op::MaxFloat : Op::MinFloat;
    result = emitter_.apply(op, type, result, typing_.convert(values[i], type, call.operands[i].span), call.span);
  }
  const auto slipped = std::ranges::find_if(values, [](const Value& v) { return v.slip != nullptr; });
  if (slipped != values.end()) result.slip = slipped->slip;
  result.isWhole = std::ranges::all_of(values, [this](const Value& v) { return v.isWhole || typing_.isInteger(v); });
  return result;
}

Value Expressions::secondsOf(const Value& duration, const Span& span) {
  const Value nanoseconds = typing_.toFloat(duration, span);
  return emitter_.apply(Op::DivideFloat, kFloat64, nanoseconds, Value::real(static_cast<double>(kSecond)), span);
}

// It is made of comparisons, so a `when` finds its jumps as it finds theirs.
Value Expressions::signOf(const Value& number, const Span& span) {
  const bool isFloat = typing_.kindOf(number) == TypeKind::Float;
  const Value zero = Value::scalar(number.type, 0);
  const Name symbol{"sign", span};
  const Value above = typing_.binary(Operator::Less, zero, number, symbol);
  const Value below = typing_.binary(Operator::Less, number, zero, symbol);
  const Value sign = emitter_.apply(Op::SubtractInt, kInt64, above, below, span);
  return isFloat ? typing_.toFloat(sign, span) : sign;
}

Value Expressions::ofOneValue(const Expr& call, const Value& argument) {
  const std::string& name = call.name.text;
  const Span& span = call.operands[0].span;
  const bool isFloat = typing_.kindOf(argument) == TypeKind::Float;
  if (name == "len") return length(argument, span);
  if (name == "seconds") return secondsOf(typing_.convert(argument, kDuration, span), span);

  // The rest take a number. `int` and `float` also take a bool, an enum or a duration, and `abs` and `sign` a duration.
  const bool converts = name == "int" || name == "float";
  const bool isCountable = converts && (argument.type == kBool || typing_.kindOf(argument) == TypeKind::Enum);
  if (!typing_.isNumber(argument) && !isCountable &&
      !(argument.type == kDuration && (converts || name == "abs" || name == "sign"))) {
    throw SourceError(span, concat(name, " takes a number, but this is ", typing_.aType(argument.type)));
  }
  if (typing_.kindOf(argument) == TypeKind::Enum) return ofOneValue(call, typing_.numberOf(argument, span));
  if (name == "sign") return signOf(argument, call.span);
  if (name == "float") return emitter_.pinned(typing_.toFloat(argument, span), span);

  // An `or` with 0 copies an integer under a new type.
  if (name == "int") return emitter_.apply(isFloat ? Op::FloatToInt : Op::BitOr, kInt64, argument, call.span);
  if (name == "abs") {
    const Op op = argument.type == kUint64 ? Op::BitOr : Op::AbsInt;
    const Index type = typing_.commonType(argument.type, argument.type);
    Value size = emitter_.apply(isFloat ? Op::AbsFloat : op, type, argument, span);
    size.slip = argument.slip;
    return size;
  }

  // What is left is a unit, as in `ms(x)`.
  const Value unit = Value::scalar(kDuration, durationUnit(name).value_or(1));
  return typing_.binary(Operator::Multiply, unit, argument, call.name);
}

Value Expressions::length(const Value& argument, const Span& span) {
  if (unit_.type(argument.type).isSequence()) return sequences_.count(argument, span);
  if (unit_.type(argument.type).isTuple()) return Value::scalar(kInt64, sizeOf(unit_.type(argument.type).fields));
  if (argument.type != kString) {
    throw SourceError(span,
                      concat("len takes an array, a list or a string, but this is ", typing_.aType(argument.type)));
  }
  if (!argument.isConstant)
    return emitter_.produce({.op = Op::StringLength, .b = emitter_.read(argument, span)}, kInt64, span);
  const std::string& text = unit_.program.strings[static_cast<Index>(argument.slots[0])];
  return Value::scalar(kInt64, static_cast<Slot>(countCharacters(text)));
}

Value Expressions::onList(const Expr& call) {
  const std::string& name = call.name.text;
  requireArguments(call, name == "push" ? 2 : 1, name == "push" ? 2 : 1);
  const Expr& written = call.operands[0];
  if (memberNamed(written, Member::Kind::Statistic) != kNone)
    throw SourceError(written.span, "this is a statistic, not a list; write observe(stat, x)");
  const Value list = place(written);
  if (typing_.kindOf(list) != TypeKind::List) {
    throw SourceError(written.span, concat(name, " takes a list, but this is ", typing_.aType(list.type),
                                           "; declare it as in list<uint8, 64>"));
  }
  if (name == "pop") return sequences_.pop(list, Sequences::End::Oldest, call.span);
  name == "clear" ? sequences_.clear(list, call.span)
                  : sequences_.push(list, valueAs(call.operands[1], unit_.type(list.type).element), call.span);
  return {};
}

}  // namespace arche
