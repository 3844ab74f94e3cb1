// Tests a condition against a run. Whole numbers are compared with floats exactly, since a 64-bit count or time does
// not survive being turned into a float.
#include "engine/replay/condition.h"

#include <algorithm>

namespace arche {
namespace {

using Scalar = ValueCondition::Scalar;

Scalar valueOf(const ValueCondition::Operand& operand, Run& run) {
  if (!operand.probe) return operand.constant;
  const Reading reading = run.read(*operand.probe);
  const Slot slot = *reading.slots;
  switch (run.program().types[reading.type].kind) {
    case TypeKind::Float:
      return {.kind = Scalar::Kind::Float, .number = asFloat(slot)};
    case TypeKind::String:
      return {.kind = Scalar::Kind::Text, .text = run.values().string(slot)};
    case TypeKind::Unsigned:
      return {.whole = static_cast<std::uint64_t>(slot)};
    default:
      return {.whole = slot};
  }
}

// Rounding keeps the order of numbers, so only when they round alike do the digits of the whole one matter.
std::partial_ordering compareExactly(ValueCondition::Whole whole, double number) {
  const std::partial_ordering rounded = static_cast<double>(whole) <=> number;
  return rounded == 0 ? whole <=> static_cast<ValueCondition::Whole>(number) : rounded;
}

std::partial_ordering compare(const Scalar& a, const Scalar& b) {
  using Kind = Scalar::Kind;
  if (a.kind == Kind::Text || b.kind == Kind::Text) {
    return a.kind == b.kind && a.text == b.text ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  }
  if (a.kind == Kind::Whole) return b.kind == Kind::Whole ? a.whole <=> b.whole : compareExactly(a.whole, b.number);
  return b.kind == Kind::Float ? a.number <=> b.number : 0 <=> compareExactly(b.whole, a.number);
}

}  // namespace

bool ValueCondition::holds(Run& run) const {
  const auto termHolds = [&](const ValueCondition& term) { return term.holds(run); };
  if (kind == Kind::Any) return std::ranges::any_of(terms, termHolds);
  if (kind == Kind::All) return std::ranges::all_of(terms, termHolds);
  if (kind == Kind::Not) return !termHolds(terms.front());
  if (kind == Kind::InState) return left.probe && run.isIn(left.probe->part, state);
  const std::partial_ordering order = compare(valueOf(left, run), valueOf(right, run));
  return (order == 0 && kind != Kind::Less) || (order < 0 && kind != Kind::Equal);
}

}  // namespace arche
