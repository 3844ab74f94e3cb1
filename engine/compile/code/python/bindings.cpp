// Walks of a body's tree.
#include "engine/compile/code/python/bindings.h"

#include <algorithm>

#include "engine/compile/code/builtins.h"

namespace arche::python {
namespace {

template <typename Visit>
void forEachTarget(const Expr& target, const Visit& visit) {
  if (target.kind != ExprKind::Tuple && target.kind != ExprKind::Array && target.kind != ExprKind::Starred)
    return visit(target);
  for (const Expr& inner : target.operands) forEachTarget(inner, visit);
}

template <typename Visit>
void forEachTarget(const Statement& statement, const Visit& visit) {
  if (statement.kind == StatementKind::ForEach) forEachTarget(statement.values[1], visit);
  for (std::size_t i = 0; statement.kind == StatementKind::Assign && i + 1 < statement.values.size(); ++i)
    forEachTarget(statement.values[i], visit);
}

void addCaptures(const Expr& pattern, std::vector<Name>& names) {
  if (pattern.kind == ExprKind::Name && !pattern.isName("_")) names.push_back(pattern.name);
  if (pattern.kind == ExprKind::Member) return;
  for (const Expr& inner : pattern.operands) addCaptures(inner, names);
}

void addWalruses(const Expr& expr, std::vector<Name>& names) {
  if (expr.kind == ExprKind::Walrus) names.push_back(expr.operands[0].name);
  for (const Expr& inner : expr.operands) addWalruses(inner, names);
}

bool startsFrom(const Expr& expr, const Expr& target) {
  const bool isIt = expr.kind == target.kind && expr.name.text == target.name.text;
  return isIt || std::ranges::any_of(expr.operands, [&](const Expr& inner) { return startsFrom(inner, target); });
}

bool isOfFirstSubset(const Unit& unit, const ComponentInfo& component, const Expr& expr) {
  using enum ExprKind;
  if (expr.kind == Call) {
    const std::string& name = expr.name.text;
    constexpr auto kActions =
        std::to_array<std::string_view>({"log", "print", "send", "reply", "wait", "consume", "goto", "range", "sign"});
    const Index type = unit.declared.find(Namespace::Type, expr.name);
    const bool isKnown = name.starts_with("self.") || name.starts_with("math.") ||
                         std::ranges::count(kActions, name) > 0 || isBuiltIn(name) ||
                         component.functions.contains(name) ||
                         unit.declared.find(Namespace::Callable, expr.name) != kNone ||
                         (type != kNone && unit.declared.types[type].record != nullptr);
    // A slip in the name of a message that is sent was an error then too.
    const bool sends =
        (name == "send" || name == "reply") && !expr.operands.empty() && expr.operands.back().kind == Call;
    if (sends)
      return std::ranges::all_of(expr.operands.back().operands,
                                 [&](const Expr& inner) { return isOfFirstSubset(unit, component, inner); });
    if (!isKnown || ((name == "min" || name == "max") && expr.operands.size() == 1)) return false;
  }
  const bool isLater = expr.kind == Conditional || expr.kind == Array || (expr.kind >= None && expr.kind <= Clause) ||
                       expr.op >= Operator::In;
  return !isLater &&
         std::ranges::all_of(expr.operands, [&](const Expr& inner) { return isOfFirstSubset(unit, component, inner); });
}

}  // namespace

std::vector<Name> boundNames(const Statement& statement) {
  std::vector<Name> names;
  if (statement.kind == StatementKind::For) names.push_back(statement.name);
  forEachTarget(statement, [&](const Expr& target) {
    if (target.kind == ExprKind::Name) names.push_back(target.name);
  });
  for (std::size_t i = 0; i < statement.values.size(); ++i) {
    const bool isPattern = statement.kind == StatementKind::Match && i % 2 == 1;
    isPattern ? addCaptures(statement.values[i], names) : addWalruses(statement.values[i], names);
  }
  return names;
}

bool rebinds(const Block& block, const Expr& expr) {
  return std::ranges::any_of(block, [&](const Statement& statement) {
    bool found = false;
    forEachTarget(statement, [&](const Expr& target) {
      found = found || ((target.kind == ExprKind::Name || target.kind == ExprKind::Member) && !statement.op &&
                        startsFrom(expr, target));
    });
    return found || std::ranges::any_of(statement.blocks, [&](const Block& inner) { return rebinds(inner, expr); });
  });
}

bool keepsToFirstSubset(const Unit& unit, const ComponentInfo& component, const Block& block) {
  return std::ranges::all_of(block, [&](const Statement& statement) {
    using enum StatementKind;
    const bool hasLoopElse = (statement.kind == For || statement.kind == While) && statement.blocks.size() > 1;
    return !hasLoopElse && statement.kind != ForEach && statement.kind < Assert &&
           std::ranges::all_of(
               statement.values, [&](const Expr& value) { return isOfFirstSubset(unit, component, value); }) &&
           std::ranges::all_of(
               statement.blocks, [&](const Block& inner) { return keepsToFirstSubset(unit, component, inner); });
  });
}

}  // namespace arche::python
