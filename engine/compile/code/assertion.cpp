// Each value is noted as the condition works it out. Working it out again afterwards could fail, or draw another
// number.
#include "engine/compile/code/assertion.h"

#include "engine/base/text.h"

namespace arche {
namespace {

constexpr std::size_t kMostWitnesses = 12;
constexpr Index kLargestWitness = 100;  // in slots

// A name, a field, an element or a call in the condition.
struct Witness {
  Span span;
  std::string text;
  Value tagged;  // a scalar's type, and then its value
  bool isScalar = false;
  std::optional<Value> whole;  // a record or a list, which stays where it is
};

void gatherWitnesses(const Sources& sources, const Expr& expr, std::vector<Witness>& found) {
  const bool isPath = expr.kind == ExprKind::Name || expr.kind == ExprKind::Member || expr.kind == ExprKind::Element;
  const std::string text(sources.text(expr.span));
  if ((isPath || expr.kind == ExprKind::Call || expr.kind == ExprKind::Method) && found.size() < kMostWitnesses &&
      std::ranges::count(found, text, &Witness::text) == 0)
    found.push_back({expr.span, text});
  for (const Expr& operand : std::span(expr.operands).subspan(isPath && !expr.operands.empty() ? 1 : 0))
    gatherWitnesses(sources, operand, found);
}

}  // namespace

void compileAssertion(Unit& unit, Emitter& emitter, Expressions& expressions, const Expr& written,
                      const std::function<Value()>& condition, const std::function<Value()>& reason, const Span& span) {
  const Index localsEnd = emitter.top();
  const Index pair = unit.arrayType(kInt64, 2, span);
  std::vector<Witness> witnesses;
  gatherWitnesses(unit.sources, written, witnesses);
  // A call that is the whole condition has given false.
  if (!witnesses.empty() && written.kind == ExprKind::Call && !written.operands.empty())
    witnesses.erase(witnesses.begin());
  for (Witness& next : witnesses)
    next.tagged = emitter.variable(Value::constant(pair, {kString, unit.string("not read")}), span);

  expressions.witness = [&](const Expr& expr, const Value& value) {
    const auto found = std::ranges::find(witnesses, unit.sources.text(expr.span), &Witness::text);
    if (found == witnesses.end() || value.isConstant) return;
    if (unit.type(value.type).isScalar()) {
      Value copy = value;
      copy.producer = kNone;
      emitter.store(partOf(unit, found->tagged, kInt64, 0), Value::scalar(kInt64, value.type), span);
      emitter.store(partOf(unit, found->tagged, value.type, 1), copy, span);
      found->isScalar = true;
    } else if (!value.offset && unit.type(value.type).size <= kLargestWitness &&
               (spaceOf(value.at) != Space::Frame || offsetOf(value.at) < localsEnd)) {
      found->whole = value;
    }
  };
  struct Unhook {
    Expressions& hooked;
    ~Unhook() { hooked.witness = nullptr; }
  };
  const Index holds = [&] {
    const Unhook unhook{expressions};
    return emitter.jumpIf(condition(), span);
  }();

  Format format{{concat("assert ", unit.sources.text(written.span), " failed")}};
  std::vector<Value> values;
  const auto add = [&](std::string_view before, const Value& value, Index type) {
    format.pieces.back() += before;
    format.pieces.emplace_back();
    format.types.push_back(type);
    values.push_back(value);
  };
  if (reason) add(": ", emitter.variable(reason(), span), kString);
  std::string_view separator = ", where ";
  for (const Witness& next : witnesses) {
    if (!next.isScalar && !next.whole) continue;
    add(concat(std::exchange(separator, ", "), next.text, " is "), next.isScalar ? next.tagged : *next.whole,
        next.isScalar ? kNone : next.whole->type);
  }
  emitter.fail(std::move(format), values, span);
  emitter.land(holds);
}

}  // namespace arche
