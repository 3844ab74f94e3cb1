// The built-ins that reach into the run: the clock, random draws and statistics.
#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/shared_functions.h"

namespace arche {

Operand Expressions::stream(const Expr& call) {
  if (scope_.function == kNone) {
    throw SourceError(call.span, concat(call.name.text, "() has no value before the run starts; call it in `fn main`"));
  }
  requirePart(*scope_.component, concat("call ", call.name.text, "()"), call.span);
  const Index slot = unit_.component(*scope_.component).stream;
  if (slot == kNone && call.name.text != "now" && scope_.component->decl->kind != ComponentKind::System)
    throw SourceError(call.span, "only a component with a body can draw a number; keep the draw in a var");
  return operand(Space::Part, slot);
}

Value Expressions::fromRun(const Expr& call) {
  arguments(call, 0, 0);
  const Operand from = stream(call);
  if (call.name.text != "now")
    return emitter_.produce({.op = call.name.text == "rand" ? Op::Uniform : Op::Gauss, .b = from}, kFloat64, call.span);
  noteEffect(Effect::ReadsClock, call.span);
  return emitter_.produce({Op::Now}, kDuration, call.span);
}

Value Expressions::draw(const Expr& call, random::Distribution distribution, const Value& first, const Value& second) {
  const Operand from = stream(call);
  Operand pair = 0;
  if (first.isConstant && second.isConstant) {
    pair = unit_.constant(std::array{first.slots[0], second.slots[0]});
  } else {
    pair = emitter_.variable(first, call.span).at;
    emitter_.variable(second, call.span);
  }
  return emitter_.produce({.op = Op::Draw, .n = static_cast<Index>(distribution), .b = from, .c = pair}, first.type,
                          call.span);
}

// A draw of durations is one of their nanoseconds.
Value Expressions::drawn(const Expr& call, random::Distribution distribution) {
  using enum random::Distribution;
  const std::size_t count = distribution == Exponential ? 1 : 2;
  std::vector<Value> values = arguments(call, count, count);
  const bool isTime = values.front().type == kDuration || values.back().type == kDuration;
  if (distribution == Lognormal && values[1].type == kDuration)
    throw SourceError(call.operands[1].span,
                      "sigma is the deviation of the logarithm, so it has no unit; write lognormal(10ms, 0.5)");
  for (std::size_t i = 0; i < count; ++i) {
    const Span& span = call.operands[i].span;
    if (isTime && (i == 0 || distribution != Lognormal)) values[i] = typing_.convert(values[i], kDuration, span);
    if (values[i].type == kDuration) {
      values[i].type = kInt64;
      if (distribution != Integers) values[i] = typing_.toFloat(values[i], span);
    } else {
      values[i] = distribution == Integers ? typing_.toIndex(values[i], "a bound of randint", span)
                                           : typing_.convert(values[i], kFloat64, span);
    }
  }

  // A duration has no logarithm, so it stands for the median.
  const bool scales = isTime && distribution == Lognormal;
  Value result = draw(call, distribution, scales ? Value::real(0) : values.front(), values.back());
  if (scales) result = emitter_.apply(Op::MultiplyFloat, kFloat64, values[0], result, call.span);
  if (!isTime) return result;
  return distribution == Integers ? typing_.convert(result, kDuration, call.span)
                                  : typing_.toDuration(result, call.span);
}

Value Expressions::observable(const Expr& expr) {
  Value observed = value(expr);
  if (observed.type == kBool) observed.type = kInt64;
  if (observed.type == kDuration || typing_.isNumber(observed)) return observed;
  throw SourceError(
      expr.span, concat("a statistic takes a number, a duration or a bool, but this is ", typing_.aType(observed.type),
                        typing_.kindOf(observed) == TypeKind::List ? "; write len(q)" : ""));
}

void Expressions::observe(Index statistic, const Expr& observed) {
  const Value value = observable(observed);
  if (value.type == kDuration) unit_.component(*scope_.component).statistics[statistic].isOfDurations = true;
  const Operand at = emitter_.read(typing_.toFloat(value, observed.span), observed.span);
  emitter_.emit({.op = Op::Observe, .n = statistic, .b = at}, observed.span);
}

bool Expressions::useStatistic(const Expr& call) {
  const bool observes = call.name.text == "observe";
  if (!observes && (call.name.text != "clear" || call.operands.size() != 1)) return false;
  if (observes) requireArguments(call, 2, 2);
  const Expr& written = call.operands[0];
  const Index statistic = memberNamed(written, Member::Kind::Statistic);
  if (!observes) {
    if (statistic != kNone) emitter_.emit({Op::Forget, statistic}, call.span);
    return statistic != kNone;
  }
  if (scope_.component != nullptr) requirePart(*scope_.component, "observe", call.span);
  if (statistic == kNone) {
    const std::vector<std::string> names = scope_.component == nullptr
                                               ? std::vector<std::string>()
                                               : scope_.component->memberNames({Member::Kind::Statistic});
    throw SourceError(written.span,
                      concat("observe takes a statistic and then a value; ",
                             names.empty() ? "declare one, as in `stat delay`" : suggestion(written.name.text, names)));
  }
  if (unit_.component(*scope_.component).statistics[statistic].isOverTime())
    throw SourceError(written.span,
                      "an average over time follows its expression by itself; leave this out, or its `of`");
  observe(statistic, call.operands[1]);
  return true;
}

// `delay.mean`
std::optional<Value> Expressions::figure(const Expr& expr) {
  const Index statistic = memberNamed(expr.operands[0], Member::Kind::Statistic);
  if (statistic == kNone) return std::nullopt;
  const std::vector<std::string> names(kFigureNames.begin(), kFigureNames.end());
  const auto which = static_cast<Index>(std::ranges::find(names, expr.name.text) - names.begin());
  if (which == names.size())
    throw SourceError(expr.name.span, concat("a statistic has no `", expr.name.text, "`; there are ", listed(names)));
  if (unit_.component(*scope_.component).statistics[statistic].isOverTime()) noteEffect(Effect::ReadsClock, expr.span);
  return emitter_.produce({.op = Op::Figure, .n = statistic, .c = which}, typeOfFigure(static_cast<Figure>(which)),
                          expr.span);
}

}  // namespace arche
