// Each kind of condition is two rules, which must agree: the cell of an argument, and the limits of a cell.
#include "engine/vm/network/cells.h"

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

// The lower of the two cells that meet at `edge`.
double cellBelow(const Condition& condition, double edge) {
  return condition.kind == ConditionKind::Floor ? std::round(edge) - 1 : 0;
}

}  // namespace

Band HeldCondition::limits() const {
  if (slides()) {
    const double lower = cellBelow(condition_, own_[Condition::kEdge]);
    return {lower, lower + 1};
  }
  const auto [number, isAtZero] = cell();
  switch (condition_.kind) {
    case ConditionKind::Floor:
      return {number, number + 1};
    case ConditionKind::Round:
      return {number - 0.5, number + 0.5};
    case ConditionKind::Truncate:
      return {number > 0 ? number : number - 1, number < 0 ? number : number + 1};
    case ConditionKind::TableAxis: {
      const std::span<const double> points = axis();
      const Index next = number >= 0 && number <= sizeOf(points) ? static_cast<Index>(number) : 0;
      return {next == 0 ? -HUGE_VAL : points[next - 1], next == points.size() ? HUGE_VAL : points[next]};
    }
    default:
      return {number != 0 || isAtZero ? 0 : -HUGE_VAL, number != 0 ? HUGE_VAL : 0};
  }
}

Cell HeldCondition::rightCell() const {
  if (slides()) {
    const Band band = limits();
    return {curve() > (band.low + band.high) / 2 ? band.high : band.low};
  }
  switch (condition_.kind) {
    case ConditionKind::Floor:
      return {std::floor(argument_)};
    case ConditionKind::Round:
      return {std::round(argument_)};
    case ConditionKind::Truncate:
      return {std::trunc(argument_)};
    case ConditionKind::TableAxis:
      return {static_cast<double>(cellOn(axis(), argument_))};
    case ConditionKind::AtLeast:
      return {argument_ >= 0 ? 1.0 : 0.0};
    default:
      return {argument_ > 0 ? 1.0 : 0.0, condition_.kind == ConditionKind::Sign && argument_ == 0};
  }
}

double HeldCondition::excess() const {
  const Band band = limits();
  return std::max(band.low - curve(), curve() - band.high);
}

double HeldCondition::nearestLimit() const {
  const Band band = limits();
  return curve() - band.low < band.high - curve() ? band.low : band.high;
}

bool HeldCondition::hasLeft(double slack) const {
  // An argument with no value stands in an arm that is not taken, or the run is about to end.
  if (std::isnan(argument_)) return false;
  if (slides()) return excess() > 1e-9;
  return slack > 0 ? excess() > slack : rightCell() != cell();
}

void hold(const Condition& condition, const Cell& cell, double* values) {
  double* own = values + condition.at;
  own[Condition::kCell] = cell.number + 0.0;
  own[Condition::kIsAtZero] = cell.isAtZero ? 1 : 0;
  own[Condition::kSlides] = own[Condition::kEdge] = 0;
}

void startSliding(const Condition& condition, double edge, double* values) {
  hold(condition, {cellBelow(condition, edge) + 0.5}, values);
  values[condition.at + Condition::kSlides] = 1;
  values[condition.at + Condition::kEdge] = edge;
}

}  // namespace arche
