// There is no second evaluator: a constant is an expression that the compiler can fold, so it has exactly the value
// that a body would compute.
#include "engine/compile/code/constants.h"

#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/code/slips.h"
#include "engine/program/values.h"

namespace arche {

Index typeToConvertTo(const Unit& unit, Index written, Index wanted, OneNumber oneNumber) {
  return oneNumber == OneNumber::FillsArray && unit.type(written).isNumber() ? unit.innermostType(wanted) : wanted;
}

Constant Constants::evaluate(const Expr& expr, Index type, Loss loss, OneNumber oneNumber) {
  // Compile it with an emitter that refuses to emit: whatever needs no code is a constant.
  Emitter emitter(unit_, 0, true);
  Expressions expressions(unit_, emitter, scope_);
  const Value written = expressions.value(expr, type);
  const Expr* slip = type == kNone ? slipKeptByName(written) : nullptr;
  if (type == kNone) type = expressions.typing().commonType(written.type, written.type);
  if (type == kDuration && loss == Loss::IsRefused) expressions.typing().refuseBareNumber(written, expr.span);
  Value stored =
      expressions.typing().convert(written, typeToConvertTo(unit_, written.type, type, oneNumber), expr.span);
  if (!stored.isConstant) {
    throw SourceError(expr.span,
                      "this is the same for every part of a component, so it may use constants but not params");
  }

  // An integer type wraps and truncates without a word in a body. Here the loss is known, so say so.
  const Type& wanted = unit_.type(type);
  if (wanted.isInteger() && numberOf(wanted, stored.slots[0]) != numberOf(unit_.type(written.type), written.slots[0])) {
    std::string problem = concat(expressions.typing().aType(type), " cannot hold ");
    const ValuePrinter printer(unit_.program, {});
    printer.appendText(problem, written.type, written.slots.data());
    if (loss == Loss::IsRefused) throw SourceError(expr.span, problem);
    problem += "; it is stored as ";
    printer.appendText(problem, type, stored.slots.data());
    unit_.diagnostics.warning(expr.span, problem);
  }
  if (stored.slots.size() < wanted.size) stored.slots.resize(wanted.size, Slot{stored.slots[0]});
  return {type, std::move(stored.slots), slip};
}

Slot Constants::integer(const Expr& expr) {
  const Constant written = evaluate(expr, kNone);
  if (written.type == kDuration) {
    throw SourceError(expr.span,
                      "this is a duration, where a whole number is needed; for its nanoseconds write int(…)");
  }
  return (written.type == kInt64 ? written : evaluate(expr, kInt64, Loss::IsRefused)).slots[0];
}

double Constants::number(const Expr& expr) {
  const double value = asFloat(evaluate(expr, kFloat64).slots[0]);
  if (!std::isfinite(value)) throw SourceError(expr.span, concat("this must be a finite number, but it is ", value));
  return value;
}

std::string Constants::string(const Expr& expr) {
  const auto index = static_cast<Index>(evaluate(expr, kString).slots[0]);
  return unit_.program.strings[index];
}

Range Constants::range(const Expr& expr) {
  if (expr.kind != ExprKind::Range) throw SourceError(expr.span, "expected a range, such as -5..5");
  const Range bounds{number(expr.operands[0]), number(expr.operands[1])};
  if (bounds.low > bounds.high) throw SourceError(expr.span, "this range is backwards; write its low end first");
  return bounds;
}

Time Constants::duration(const Expr& expr, std::string_view what) {
  const Time value = evaluate(expr, kDuration, Loss::IsRefused).slots[0];
  if (value < 0) throw SourceError(expr.span, concat(what, " cannot be negative, but this is ", durationText(value)));
  return std::min(value, kNever);
}

std::int32_t Constants::priority(const Expr& expr) {
  return static_cast<std::int32_t>(evaluate(expr, kInt32, Loss::IsRefused).slots[0]);
}

Time Constants::positiveDuration(const Expr& expr, std::string_view what) {
  const Time value = evaluate(expr, kDuration, Loss::IsRefused).slots[0];
  if (value <= 0) throw SourceError(expr.span, concat(what, " must be positive, but this is ", durationText(value)));
  return std::min(value, kNever);
}

}  // namespace arche
