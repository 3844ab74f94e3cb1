#include "engine/compile/code/bodies.h"

#include "engine/program/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

Index compileUnsimulated(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& span,
                         std::string why) {
  const Index listed = unit.unsimulated(&component, span, std::move(why));
  const FunctionInfo& function = unit.functions[context.function];
  Emitter emitter(unit, function.signatureSize);
  emitter.emit({Op::Note, listed}, span);
  if (function.result != kNone)
    emitter.emit({Op::Clear, unit.type(function.result).size, operand(Space::Frame, 0)}, span);
  emitter.finish(context.function, span);
  return listed;
}

}  // namespace

Index compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Body& body) {
  if (body.language != Language::Arche) {
    return compileUnsimulated(unit, component, context, body.opening, "a body in Python or TypeScript");
  }
  compileStatements(unit, component, context, parseActions(unit.sources, unit.diagnostics, body.code), body.opening);
  return kNone;
}

Index compileGuard(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code) {
  compileResult(unit, component, context, parseExpression(unit.sources, unit.diagnostics, code));
  return kNone;
}

void compileResult(Unit& unit, ComponentInfo& component, const BodyContext& context, Expr result) {
  const Span span = result.span;
  Block statements(1);
  statements[0] = {.kind = StatementKind::Return, .span = span};
  statements[0].values.push_back(std::move(result));
  compileStatements(unit, component, context, statements, span);
}

}  // namespace arche
