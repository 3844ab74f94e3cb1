// A tree's depth is limited as it is built, so that nothing which later walks it can overflow the stack.
#include "engine/syntax/body_tree.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"

namespace arche {

void Expr::adopt(Expr operand) {
  depth = std::max(depth, operand.depth + 1);
  if (depth > limits::kExpressionDepth) {
    throw SourceError(span, concat("this expression is more than ", limits::kExpressionDepth,
                                   " operations deep; split it with `let`"));
  }
  span = {span.file, std::min(span.begin, operand.span.begin), std::max(span.end, operand.span.end)};
  operands.push_back(std::move(operand));
}

std::vector<const Expr*> pathSteps(const Expr& path) {
  std::vector<const Expr*> steps{&path};
  while (steps.back()->kind == ExprKind::Member || steps.back()->kind == ExprKind::Element) {
    steps.push_back(steps.back()->operands.data());
  }
  if (steps.back()->kind != ExprKind::Name) return {};
  if (steps.size() > 1 && steps.back()->isName("self") && steps[steps.size() - 2]->kind == ExprKind::Member)
    steps.pop_back();
  std::ranges::reverse(steps);
  return steps;
}

Name dottedNameOf(const Expr& expr) {
  if (expr.kind == ExprKind::Name) return {expr.name.text, expr.span};
  const std::string owner = expr.kind == ExprKind::Member ? dottedNameOf(expr.operands[0]).text : "";
  return {owner.empty() ? "" : concat(owner, '.', expr.name.text), expr.span};
}

}  // namespace arche
