// All that one part asks about one distance shares a condition, as `v > 0`, `v < 0` and `abs(v)` do.
#include "engine/compile/network/switches.h"

namespace arche {

Switches::Sign Switches::signOf(Node distance) {
  const bool isReversed = graph_.termsOf(distance).back().factor < 0;
  const Node argument = isReversed ? graph_.scaled(distance, -1) : distance;
  return {equations_.addCondition({.argument = argument, .part = part_, .span = span_}), isReversed};
}

Node Switches::isPositive(Node distance) {
  const auto [number, isReversed] = signOf(distance);
  ConditionInfo& condition = equations_.conditions[number];
  (isReversed ? condition.asksBelow : condition.asksAbove) = true;
  const Node above = graph_.condition(number);
  if (!isReversed) return above;
  const Node atZero = graph_.condition(number, Condition::kIsAtZero);
  return graph_.sum({{Graph::kOne, 1}, {above, -1}, {atZero, -1}});
}

Node Switches::less(Node a, Node b) {
  const Node distance = graph_.subtract(b, a);
  return graph_.isHeld(distance) ? graph_.apply(Formula::Less, Graph::kZero, distance) : isPositive(distance);
}

Node Switches::atMost(Node a, Node b) { return graph_.subtract(Graph::kOne, less(b, a)); }

Node Switches::equal(Node a, Node b) {
  const Node distance = graph_.subtract(b, a);
  if (graph_.isHeld(distance)) return graph_.apply(Formula::Equal, distance, Graph::kZero);
  const Index number = signOf(distance).condition;
  ConditionInfo& condition = equations_.conditions[number];
  condition.asksAbove = condition.asksBelow = true;
  condition.equality = span_;
  return graph_.condition(number, Condition::kIsAtZero);
}

Node Switches::corner(Formula formula, Node a, Node b, bool keepsCorner) {
  const Node distance = formula == Formula::Abs ? a : graph_.subtract(a, b);
  if (graph_.isHeld(distance)) return graph_.apply(formula, a, b);
  const auto [number, isReversed] = signOf(distance);
  if (keepsCorner) return graph_.apply(formula, a, b);
  const Node other = formula == Formula::Abs ? graph_.scaled(a, -1) : b;
  const bool firstIfAbove = (formula != Formula::Min) != isReversed;
  return graph_.apply(Formula::Select, graph_.condition(number), firstIfAbove ? a : other, firstIfAbove ? other : a);
}

Node Switches::whileTaken(Node x) {
  if (graph_.isHeld(x)) return x;
  return graph_.apply(Formula::Select, graph_.apply(Formula::Less, Graph::kZero, isTaken_), x, Graph::kZero);
}

Node Switches::cellOf(ConditionKind kind, Node x, Index axis) {
  return graph_.condition(equations_.addCondition({whileTaken(x), kind, axis, part_, span_}));
}

Node Switches::whole(Formula formula, Node x) {
  if (graph_.isHeld(x)) return graph_.apply(formula, x);
  if (formula == Formula::Ceil) return graph_.scaled(cellOf(ConditionKind::Floor, graph_.scaled(x, -1)), -1);
  return cellOf(formula == Formula::Floor ? ConditionKind::Floor : ConditionKind::Round, x);
}

Node Switches::remainder(Node a, Node b) {
  const Node quotient = graph_.divide(a, b);
  if (graph_.isHeld(quotient) || graph_.constantOf(b) == 0.0) return graph_.apply(Formula::Remainder, a, b);
  return graph_.subtract(a, graph_.multiply(b, cellOf(ConditionKind::Truncate, quotient)));
}

Node Switches::lookUp(const Program& program, Index table, Node x, Node y) {
  const Table& points = program.tables[table];
  const std::optional<double> knownX = graph_.constantOf(x);
  const std::optional<double> knownY = graph_.constantOf(y);
  if (knownX && knownY) return graph_.constant(arche::lookUp(points, *knownX, *knownY));
  const Node row = knownX ? graph_.constant(cellOn(points.x, *knownX)) : cellOf(ConditionKind::TableAxis, x, 2 * table);
  const Node column =
      knownY ? graph_.constant(cellOn(points.y, *knownY)) : cellOf(ConditionKind::TableAxis, y, 2 * table + 1);
  const Node cell = graph_.sum({{row, static_cast<double>(points.y.size() + 1)}, {column, 1}});
  return graph_.table(table * kTableDetails, x, y, cell);
}

}  // namespace arche
