// The functions of engine/script/prelude/api.ts and built_ins.ts that do not wait. Each gives nothing for a call that
// is left to QuickJS.
#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"
#include "engine/compile/code/typescript/plain/maths.h"

namespace arche::typescript {

std::optional<JsValue> BodyCompiler::callApi(const std::string& name, const Syntax& node) {
  const std::span<const Syntax> arguments = std::span(node.children).subspan(1);
  if (name == "log") {
    log(arguments);
  } else if (name == "assert" && !arguments.empty() && arguments.size() <= 2) {
    assertion(node);
  } else if (name == "send" && arguments.size() == 2) {
    const Actions::Outlet outlet = outletOf(arguments[0], name);
    withPayload(arguments[1], [&](const Actions::Payload& payload) { actions_.send(outlet, payload, span()); });
  } else if (name == "reply" && arguments.size() == 1) {
    withPayload(arguments[0], [&](const Actions::Payload& payload) {
      actions_.reply(payload, span());
      emitter_.instructionAt(emitter_.here() - 1).c = 1;
    });
  } else if (name == "wait" || name == "consume" || name == "goto" || name == "recv" || name == "call" ||
             name == "select") {
    refuse(concat("has a `", name, "` with no `await` right before it"));
  } else if (awaits(name) || name == "timer" || name == "every") {
    refuse(concat("uses `", name, '`'));
  } else if (!arguments.empty() && memberOfSelf(arguments[0], Member::Kind::Statistic) != nullptr) {
    return onStatistic(name, arguments);
  } else {
    return computeApi(name, valuesOf(arguments));
  }
  return JsValue::undefined();
}

std::optional<JsValue> BodyCompiler::computeApi(const std::string& name, std::span<const JsValue> arguments) {
  static const std::map<std::string_view, double> kUnits{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const std::size_t count = arguments.size();
  if (count == 0 && name == "now")
    return JsValue::real(values_.apply(Op::IntToFloat, kFloat64, values_.produce({Op::Now}, kInt64)));
  if (count == 0 && (name == "rand" || name == "gauss"))
    return JsValue::real(values_.produce({.op = name == "rand" ? Op::Uniform : Op::Gauss, .b = stream()}, kFloat64));
  if (count == 1 && (kUnits.contains(name) || name == "seconds")) {
    const JsValue number = conversions_.finiteNumber(arguments[0], name);
    if (name == "seconds") return operators_.binary("/", number, JsValue::number(1e9), ZeroSign::Matters);
    return conversions_.nearestWhole(
        operators_.binary("*", number, JsValue::number(kUnits.at(name)), ZeroSign::Matters));
  }
  if (count == 3 && name == "clamp")
    return callBuiltIn(values_, "Math.min",
                       std::array{*callBuiltIn(values_, "Math.max", arguments.first(2)), arguments[2]});
  if (count == 1 && name == "int") return integerOf(arguments[0]);
  if (name == "bits") return bitsOf(arguments);
  const auto& names = random::kDistributionNames;
  const auto distribution = static_cast<random::Distribution>(std::ranges::find(names, name) - names.begin());
  if (std::ranges::count(names, name) > 0 && count == (name == "exponential" ? 1 : 2))
    return draw(distribution, arguments);
  return count > 0 && arguments[0].kind == JsKind::Data ? onList(name, arguments) : std::nullopt;
}

std::optional<JsValue> BodyCompiler::onList(const std::string& name, std::span<const JsValue> arguments) {
  const JsValue& list = arguments[0];
  if (arguments.size() != (name == "push" ? 2 : 1) || !typeOf(list).isSequence() || list.mayBeUndefined)
    return std::nullopt;
  if (name == "len") return lengthOf(list);
  if (name != "push" && name != "pop" && name != "clear") return std::nullopt;
  requireOwnList(list);
  if (name == "pop") {
    values_.failIf(values_.opposite(values_.truthOf(lengthOf(list))),
                   [] { return "RangeError: the list is empty, so there is nothing to pop; test its length first"; });
    return takeFromList(list, Sequences::End::Oldest);
  }
  if (name == "clear") {
    clearList(list);
  } else {
    requireRoom(list, lengthOf(list).value);
    const Value element = conversions_.convert(arguments[1], typeOf(list).element, list.text + "[…]");
    expressions_.sequences().push(list.value, emitter_.variable(element, span()), span());
  }
  return JsValue::undefined();
}

std::optional<JsValue> BodyCompiler::onStatistic(const std::string& name, std::span<const Syntax> arguments) {
  const Index statistic = memberOfSelf(arguments[0], Member::Kind::Statistic)->index;
  if (name == "clear" && arguments.size() == 1) {
    emitter_.emit({Op::Forget, statistic}, span());
    return JsValue::undefined();
  }
  if (name != "observe" || arguments.size() != 2 || unit_.component(component_).statistics[statistic].isOverTime())
    return std::nullopt;
  const JsValue given = value(arguments[1]);
  const bool isFlag = given.kind == JsKind::Boolean && !given.mayBeUndefined;
  const Value observed = values_.floatOf(isFlag ? operators_.numeric(given) : conversions_.finiteNumber(given, name));
  emitter_.emit({.op = Op::Observe, .n = statistic, .b = emitter_.read(observed, span())}, span());
  return JsValue::undefined();
}

Operand BodyCompiler::stream() const {
  if (!component_.isComponent() || unit_.component(component_).stream == kNone) refuse("draws a number with no part");
  return operand(Space::Part, unit_.component(component_).stream);
}

JsValue BodyCompiler::draw(random::Distribution distribution, std::span<const JsValue> arguments) {
  using enum random::Distribution;
  const std::string_view name = random::kDistributionNames[static_cast<std::size_t>(distribution)];
  const JsValue x = conversions_.finiteNumber(arguments.front(), name);
  const JsValue y = conversions_.finiteNumber(arguments.back(), name);
  const Index type = distribution == Integers ? kInt64 : kFloat64;
  for (const JsValue* bound : {&x, &y}) {
    if (distribution != Integers || bound->kind == JsKind::Whole) continue;
    const JsValue isWhole = *callBuiltIn(values_, "Number.isInteger", {bound, 1});
    values_.failIf(values_.opposite(isWhole.value), [] { return "TypeError: randint takes whole numbers"; });
  }
  const Value first = conversions_.convert(x, type, {});
  const Value second = conversions_.convert(y, type, {});
  const Value makesNoSense = distribution <= Uniform
                                 ? values_.apply(type == kInt64 ? Op::LessInt : Op::LessFloat, kBool, second, first)
                                 : operators_.compare("<", y, JsValue::number(0));
  values_.failIf(makesNoSense, [&] { return concat("RangeError: ", random::requirementOf(distribution)); });
  const Operand pair = emitter_.variable(first, span()).at;
  emitter_.variable(second, span());
  const Value drawn =
      values_.produce({.op = Op::Draw, .n = static_cast<Index>(distribution), .b = stream(), .c = pair}, type);
  if (type == kFloat64) return JsValue::real(drawn);
  if (x.kind == JsKind::Whole && y.kind == JsKind::Whole)
    return JsValue::whole(drawn, {std::min(x.range.low, y.range.high), y.range.high});
  return JsValue::real(values_.apply(Op::IntToFloat, kFloat64, drawn));
}

// `int(x)`. An enum's value is only its name there, so no other enum may have that name.
JsValue BodyCompiler::integerOf(const JsValue& value) {
  if (value.kind == JsKind::Boolean && !value.mayBeUndefined) return operators_.numeric(value);
  if (value.kind != JsKind::Enum)
    return *callBuiltIn(values_, "Math.trunc", std::array{conversions_.finiteNumber(value, "int")});
  const auto holders = std::ranges::count_if(unit_.program.types, [&](const Type& other) {
    return std::ranges::find_first_of(other.values, typeOf(value).values) != other.values.end();
  });
  if (holders > 1 || value.mayBeUndefined) refuse("calls `int` on a value whose name several enums have");
  const Value number = expressions_.typing().numberOf(value.value, span());
  const Value kept = number.isConstant ? number : emitter_.variable(number, span());
  return operators_.nearestNumber(values_.mixed(kept, false));
}

// Of a whole number, between fixed bits that a float has room for.
std::optional<JsValue> BodyCompiler::bitsOf(std::span<const JsValue> arguments) {
  constexpr double kHighest = 51;
  if (arguments.size() < 2 || arguments.size() > 4) return std::nullopt;
  const JsValue& high = arguments[1];
  const JsValue& low = arguments[std::min<std::size_t>(arguments.size(), 3) - 1];
  const auto isWhole = [](const JsValue& given) {
    return given.isWholeWithin(-0x1p52, 0x1p52 - 1) && !given.mayBeUndefined;
  };
  if (!std::ranges::all_of(arguments, isWhole) || !high.value.isConstant || !low.value.isConstant ||
      low.range.low < 0 || !high.isWholeWithin(low.range.low, kHighest))
    return std::nullopt;
  const Slot ones = (Slot{2} << (high.value.slots[0] - low.value.slots[0])) - 1;
  const auto apply = [this](Op op, const Value& left, const Value& right) {
    return values_.apply(op, kInt64, left, right);
  };
  if (arguments.size() < 4) {
    return JsValue::whole(
        apply(Op::BitAnd, apply(Op::ShiftRight, arguments[0].value, low.value), Values::integer(ones)),
        {0, static_cast<double>(ones)});
  }
  const Value rest = apply(Op::BitAnd, arguments[0].value, Values::integer(~(ones << low.value.slots[0])));
  const Value put = apply(Op::ShiftLeft, apply(Op::BitAnd, arguments[3].value, Values::integer(ones)), low.value);
  return JsValue::whole(apply(Op::BitOr, rest, put), {arguments[0].range.low < 0 ? -0x1p52 : 0, 0x1p52 - 1});
}

// The error tells the values that the condition has read. So each way through its `&&`s and `||`s has code
// of its own.
void BodyCompiler::assertion(const Syntax& node) {
  const Syntax* why = node.children.size() > 2 ? &node[2] : nullptr;
  if (why != nullptr && why->kind != Kind::String) refuse("has an `assert` whose reason is computed");
  std::vector<std::pair<std::string, JsValue>> seen;
  const std::function<bool(const Syntax&)> skipsSome = [&](const Syntax& part) {
    const bool chooses = part.kind == Kind::Logical || part.kind == Kind::Conditional;
    return part.seenAs.empty() && (chooses || std::ranges::any_of(part.children, skipsSome));
  };
  const auto problem = [&] {
    Text text = concat("assert ", node.text, " failed", why == nullptr ? "" : ": " + why->text);
    std::set<std::string> told;
    for (const auto& [name, read] : seen) {
      if (read.kind == JsKind::String || (read.isText() && read.mayBeUndefined))
        refuse("has an `assert` that reads a string");
      const char* quote = read.isText() ? "\"" : "";
      if (told.insert(name).second)
        text = text + concat(told.size() == 1 ? ", where " : ", ", name, " is ", quote) + values_.textOf(read) + quote;
    }
    return text;
  };
  using Rest = std::function<void()>;
  Index ways = 0;
  const std::function<void(const Syntax&, const Rest&, const Rest&)> check = [&](const Syntax& part, const Rest& ifSo,
                                                                                 const Rest& ifNot) {
    constexpr Index kMostWays = 200;
    if (part.kind == Kind::Unary && part.text == "!") return check(part[0], ifNot, ifSo);
    if (part.kind == Kind::Logical && part.text != "??") {
      const Rest other = [&] { check(part[1], ifSo, ifNot); };
      return part.text == "&&" ? check(part[0], other, ifNot) : check(part[0], ifSo, other);
    }
    if (skipsSome(part) || ++ways > kMostWays) refuse("has an `assert` whose condition has too many ways through it");
    const std::size_t before = seen.size();
    auto* const outer = std::exchange(seen_, &seen);
    const Index otherwise = emitter_.jumpUnless(values_.truthOf(value(part)), span());
    seen_ = outer;
    ifSo();
    emitter_.land(otherwise);
    ifNot();
    seen.resize(before);
  };
  Jumps ends;
  check(node[1], [&] { ends.push_back(emitter_.emit({Op::Jump}, span())); }, [&] { values_.fail(problem()); });
  emitter_.landAll(ends);
}

}  // namespace arche::typescript
