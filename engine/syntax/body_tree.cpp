#include "engine/syntax/body_tree.h"

#include <algorithm>

#include "engine/program/limits.h"
#include "engine/program/text.h"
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

}  // namespace arche
