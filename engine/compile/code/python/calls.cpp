// Calls of the component's functions, of records and of the built-ins.
#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/tables.h"
#include "engine/syntax/python/python.h"

namespace arche::python {
namespace {

constexpr std::string_view kSelf = "self.";
constexpr std::string_view kMath = "math.";

bool isAction(std::string_view name) {
  return name == "log" || name == "print" || name == "send" || name == "reply" || name == "wait" || name == "goto";
}

// The field or parameter that each argument is for. `find` gives the one that a keyword names, or kNone.
template <typename Find>
std::vector<Index> matchArguments(const Expr& call, const std::vector<Field>& fields, std::string_view noun,
                                  Find find) {
  std::vector<Index> matched;
  std::set<Index> given;
  for (const Name& keyword : call.labels) {
    const Index field = keyword.text.empty() ? sizeOf(matched) : find(keyword);
    if (keyword.text.empty())
      arche::requireArguments(call, std::min(call.operands.size(), fields.size()), fields.size());
    if (field == kNone) {
      throw SourceError(keyword.span, withCure(concat(call.name.text, " has no ", noun, " `", keyword.text, '`'),
                                               suggestion(keyword.text, namesOf(fields))));
    }
    if (!given.insert(field).second)
      throw SourceError(keyword.span, concat('`', keyword.text, "` is given twice; keep one"));
    matched.push_back(field);
  }
  return matched;
}

}  // namespace

void Expressions::requirePositional(const Expr& call, std::size_t fewest, std::size_t most) const {
  for (const Name& keyword : call.labels) {
    if (!keyword.text.empty())
      throw Unsupported{keyword.span, concat("the argument `", keyword.text, "=` of ", call.name.text)};
  }
  arche::requireArguments(call, fewest, most);
}

Index Expressions::recordCalled(const Expr& call) const {
  const std::string& name = call.name.text;
  const Index type = isBuiltIn(name) ? kNone : findDeclaredType(unit(), call.name);
  return type != kNone && unit().type(type).kind == TypeKind::Record ? type : kNone;
}

std::optional<Index> Expressions::functionCalled(const Expr& call) const {
  const std::string& name = call.name.text;
  if (isAction(name)) return std::nullopt;
  const auto& functions = scope().component->functions;
  const auto own = functions.find(name.substr(name.starts_with(kSelf) ? kSelf.size() : 0));
  if (own != functions.end() && !isBuiltIn(name)) return own->second;
  const Index shared = recordCalled(call) == kNone ? findSharedCode(unit(), call.name) : kNone;
  return shared == kNone ? std::nullopt : std::optional(shared);
}

Value Expressions::ownCall(const Expr& call) {
  const Index function = *functionCalled(call);
  unit().noteCall(call.name, function);
  if (function == kNone) throw SourceError::alreadyReported();
  const std::vector<Field>& parameters = unit().functions[function].parameters;
  arche::requireArguments(call, parameters.size(), parameters.size());

  // Match the arguments to the parameters, by position or by keyword.
  std::map<std::string_view, Index> positions;
  for (const Field& next : parameters) positions.emplace(next.name, sizeOf(positions));
  const std::vector<Index> matched = matchArguments(call, parameters, "parameter", [&](const Name& keyword) {
    const auto found = positions.find(keyword.text);
    if (found == positions.end()) return kNone;
    unit().noteUse(keyword, unit().functions[function].decl->parameters[found->second].name.span);
    return found->second;
  });

  // They are worked out in the order written, each straight into the callee's frame.
  const Operand frame = beginCall(function, call.span);
  const Index top = emitter().top();
  for (std::size_t i = 0; i < matched.size(); ++i) {
    const Field& wanted = parameters[matched[i]];
    emitter().store(parameter(frame, wanted), valueAs(call.operands[i], wanted.type), call.operands[i].span);
    emitter().releaseTo(top);
  }
  return finishCall(function, frame, call.span);
}

Dynamic Expressions::anyCall(const Expr& call, Reach reach) {
  const std::string& name = call.name.text;

  // The model's own names come first: a local, which cannot be called, a `fn`, a record or a message, and a table.
  if (isLocal(name.substr(0, name.find('.')))) refuseCall(call);
  if (isOwnCall(call)) {
    const Value result = ownCall(call);
    if (result.type != kNone) return operators_.seen(result);
    throw SourceError(call.span, concat(name, " returns nothing; give it a result, as in `-> int32`"));
  }
  if (name.starts_with(kMath)) return fromMath(call, std::string_view(name).substr(kMath.size()), reach);
  if (const Index type = recordCalled(call); type != kNone) return construct(call, type);
  if (const Index table = findTable(unit(), call.name); table != kNone) return tableAt(call, table);

  if (const Index type = isBuiltIn(name) ? kNone : findEnum(unit(), call.name); type != kNone) {
    const Value number =
        operators_.integer(evaluateArguments(call, 1, 1)[0], "the number of an enum's value", call.span);
    return typing().enumFromNumber(number, type, call.span);
  }

  // The rest are built in.
  if (std::optional<Dynamic> result = collectionCall(call, reach)) return *result;
  if (std::ranges::count(builtInNames(), name) == 0) refuseCall(call);
  if (const auto distribution = findDistribution(name)) return drawn(call, *distribution);
  if (isStatementCall(call)) {
    Dynamic result = statementCall(call);
    if (result.cases.empty())
      throw SourceError(call.span, concat(name, " returns nothing; make it a statement of its own"));
    return result;
  }
  if (name == "now" || name == "rand" || name == "gauss") return operators_.seen(fromRun(call));
  if (isExtreme(call)) return pick(call);
  if (name == "pow") {
    if (call.operands.size() == 3) throw Unsupported{call.span, "`pow` with a modulus"};
    requirePositional(call, 2, 2);
    return onOperands(Operator::Power, call, reach);
  }
  if (name == "int") return truncated(call, reach);
  if (name == "round") return rounded(call, Op::RoundEven, reach);
  if (name == "floor" || name == "ceil") return rounded(call, findMaths(name)->op, reach);
  if (const MathsFunction* function = findMaths(name); function != nullptr && function->isOnlyOfFloats())
    return ofFloats(call, *function);
  if (name != "len") return ofOneNumber(call, name);
  return operators_.each(evaluateArguments(call, 1, 1)[0], call.span,
                         [&](const Value& next) { return length(next, call.operands[0].span); });
}

Dynamic Expressions::drawn(const Expr& call, random::Distribution distribution) {
  const std::size_t count = distribution == random::Distribution::Exponential ? 1 : 2;
  std::vector<Value> values;
  for (const Dynamic& next : evaluateArguments(call, count, count)) {
    const Span& span = call.operands[values.size()].span;
    values.push_back(distribution == random::Distribution::Integers
                         ? operators_.integer(next, "a bound of randint", span)
                         : operators_.convert(next, kFloat64, span));
  }
  return draw(call, distribution, values.front(), values.back());
}

Value Expressions::tableAt(const Expr& call, Index table) {
  requireTableArguments(unit().program.tables[table], call);
  std::vector<Value> coordinates;
  for (const Dynamic& next : evaluateArguments(call, 0, call.operands.size())) {
    const Expr& written = call.operands[coordinates.size()];
    if (written.kind == ExprKind::Call && written.name.text == "now")
      throw SourceError(written.span, "in Python this counts nanoseconds, and a table seconds; write seconds(now())");
    coordinates.push_back(operators_.convert(next, kFloat64, written.span));
  }
  return readTable(table, coordinates, call.span);
}

void Expressions::refuseCall(const Expr& call) const {
  const std::string& name = call.name.text;
  if (isAction(name)) {
    throw Unsupported{call.span,
                      concat("the result of `", name, '`', name == "log" ? "; a logarithm is math.log(x)" : "")};
  }
  if (name == "recv" || name == "call" || name == "select" || name == "wait_until")
    throw Unsupported{call.span, concat("a `", name, "` that is never awaited; write `await ", name, "(…)`")};
  if (name == "range" || name == "enumerate" || name == "zip" || name == "reversed")
    throw Unsupported{call.span, concat("a `", name, "` that is kept for later; put it in `list(…)`")};
  const std::vector<std::string> functions = scope().component->functionNames();
  if (name.starts_with(kSelf) && name.rfind('.') + 1 == kSelf.size()) {
    requirePart(*scope().component, "use `self`", call.name.span);
    const std::string own = name.substr(kSelf.size());
    throw SourceError(call.name.span,
                      withCure(concat(scope().component->decl->name.text, " has no function `", own, '`'),
                               suggestion(own, functions)));
  }
  std::vector<std::string> known = unit().declared.names(Namespace::Type);
  known.insert(known.end(), builtInNames().begin(), builtInNames().end());
  known.insert(known.end(), functions.begin(), functions.end());
  for (std::string& callable : unit().declared.names(Namespace::Callable)) known.push_back(std::move(callable));
  known.insert(known.end(), {"send", "reply", "wait", "consume", "goto", "print"});
  constexpr std::size_t kLongestCommonName = 4;  // `str`, `sum` and `bool` are no slips
  const std::optional<std::string> near = name.size() > kLongestCommonName ? nearestName(name, known) : std::nullopt;
  throw Unsupported{call.name.span, withCure(concat("a call of `", name, '`'),
                                             near && *near != name ? concat("did you mean `", *near, "`?") : "")};
}

Value Expressions::construct(const Expr& call, Index type) {
  const std::vector<Field>& fields = unit().type(type).fields;
  const std::vector<Index> matched =
      matchArguments(call, fields, "field", [&](const Name& keyword) { return unit().findField(type, keyword); });
  Expr labelled = call;
  for (std::size_t i = 0; i < matched.size(); ++i) labelled.labels[i].text = fields[matched[i]].name;
  return record(labelled, type);
}

std::vector<Dynamic> Expressions::evaluateArguments(const Expr& call, std::size_t fewest, std::size_t most) {
  requirePositional(call, fewest, most);
  std::vector<Dynamic> values;
  for (const Expr& argument : call.operands) {
    for (Dynamic& earlier : values) earlier = held(earlier, argument);
    values.push_back(evaluate(argument));
  }
  return values;
}

Dynamic Expressions::pick(const Expr& call) {
  const std::vector<Dynamic> values = evaluateArguments(call, 0, call.operands.size());
  requireExtremeArguments(call);
  Dynamic result = values[0];
  for (std::size_t i = 1; i < values.size(); ++i) {
    result = operators_.better(keepsLarger(call, i) ? Operator::Greater : Operator::Less, result, values[i], call.name);
  }
  return result;
}

// These give an integer, but `round(x, digits)` keeps the type of x.
Dynamic Expressions::rounded(const Expr& call, Op op, Reach reach) {
  const Span& span = call.span;
  const std::vector<Dynamic> values = evaluateArguments(call, 1, op == Op::RoundEven ? 2 : 1);
  std::optional<Value> digits;
  if (values.size() == 2) digits = operators_.integer(values[1], "the count of digits", call.operands[1].span);
  return operators_.each(values[0], span, [&](const Value& next) {
    Value x = operators_.number(next, call.name.text, call.operands[0].span);
    if (x.type != kFloat64) return digits ? operators_.integers().roundedToDigits(x, *digits, span) : x;
    if (digits) return emitter().apply(Op::RoundDigits, kFloat64, x, *digits, span);
    return operators_.integers().fromFloat(emitter().apply(op, kFloat64, x, span), reach, span);
  });
}

// What `int` and `float` take: a number or an enum.
Value Expressions::convertible(const Expr& call, Value argument) {
  if (argument.type == kString) throw Unsupported{call.span, concat('`', call.name.text, "` of a string")};
  if (typing().kindOf(argument) == TypeKind::Enum && argument.type != unit().noneType())
    argument = typing().numberOf(argument, call.span);
  return operators_.number(argument, call.name.text, call.operands[0].span);
}

Dynamic Expressions::truncated(const Expr& call, Reach reach) {
  if (call.operands.size() != 1) throw Unsupported{call.span, concat("this form of `", call.name.text, '`')};
  requirePositional(call, 1, 1);
  Integers& integers = operators_.integers();
  return operators_.each(unnarrowed(call.operands[0], reach), call.span, [&](const Value& next) {
    Value x = integers.isLong(next) ? next : convertible(call, next);
    x.slip = nullptr;
    return x.type == kFloat64 ? integers.fromFloat(x, reach, call.span) : x;
  });
}

Dynamic Expressions::ofOneNumber(const Expr& call, std::string_view name) {
  if (name == "float" && call.operands.size() != 1) throw Unsupported{call.span, "this form of `float`"};
  const Dynamic argument = evaluateArguments(call, 1, 1)[0];
  const Span& span = call.operands[0].span;
  return operators_.each(argument, span, [&](const Value& next) {
    if (name == "float") return typing().toFloat(convertible(call, next), span);
    Value x = operators_.number(next, name, span);
    if (name == "sign") return signOf(x, call.span);
    if (name == "abs")
      return x.type == kUint64 ? x
                               : emitter().apply(x.type == kFloat64 ? Op::AbsFloat : Op::AbsChecked, x.type, x, span);
    if (name == "seconds")
      return emitter().apply(Op::DivideFloat, kFloat64, typing().toFloat(x, span), Value::real(1e9), span);
    const Value unitLength = Value::scalar(kInt64, durationUnit(name).value_or(1));
    const Dynamic nanoseconds = operators_.binary(Operator::Multiply, unitLength, x, call.name);
    return operators_.seen(operators_.convert(nanoseconds, kDuration, call.span));
  });
}

// Under its `math.` name, a function fails where Python's raises; under its own it gives NaN or an infinity.
Value Expressions::ofFloats(const Expr& call, const MathsFunction& function) {
  const std::vector<Dynamic> values = evaluateArguments(call, function.arguments, function.arguments);
  const Value x = operators_.convert(values.front(), kFloat64, call.operands.front().span);
  const Value y = values.size() == 1 ? x : operators_.convert(values.back(), kFloat64, call.operands.back().span);
  const Value result = emitter().apply(function.op, kFloat64, x, y, call.span);
  const bool isChecked = values.size() == 1 && call.name.text.starts_with(kMath);
  return isChecked ? emitter().apply(Op::CheckDomain, kFloat64, result, x, call.span) : result;
}

Dynamic Expressions::fromMath(const Expr& call, std::string_view name, Reach reach) {
  if (name == "floor" || name == "ceil") return rounded(call, findMaths(name)->op, reach);
  if (name == "trunc") return truncated(call, reach);
  if (name == "fabs") return ofFloats(call, {name, Op::AbsFloat});
  if (name == "pow") return ofFloats(call, {name, Op::PowerFloat, 2});
  if (name == "log") {
    const std::vector<Dynamic> values = evaluateArguments(call, 1, 2);
    const auto logarithm = [&](std::size_t i) {
      const Value x = operators_.convert(values[i], kFloat64, call.operands[i].span);
      return emitter().apply(Op::CheckDomain, kFloat64, emitter().apply(Op::Ln, kFloat64, x, call.span), x, call.span);
    };
    const Value natural = logarithm(0);
    return values.size() == 1 ? natural : emitter().apply(Op::DivideFloat, kFloat64, natural, logarithm(1), call.span);
  }
  const MathsFunction* function = findMaths(name);
  if (function == nullptr || !function->isOnlyOfFloats() || name == "round") refuseCall(call);
  return ofFloats(call, *function);
}

}  // namespace arche::python
