#include "engine/compile/code/bodies.h"

#include <algorithm>

#include "engine/compile/code/python/statements.h"
#include "engine/compile/code/typescript/bodies.h"
#include "engine/program/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

Index compileUnsimulated(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& span,
                         std::string why) {
  const Index listed = unit.unsimulated(&component, span, std::move(why));
  unit.program.unsimulated[listed].isCode = true;
  const FunctionInfo& function = unit.functions[context.function];
  Emitter emitter(unit, function.signatureSize);
  emitter.emit({Op::Note, listed}, span);
  if (function.result != kNone)
    emitter.emit({Op::Clear, unit.type(function.result).size, operand(Space::Frame, 0)}, span);
  emitter.finish(context.function, span);
  return listed;
}

Block returning(Expr result) {
  Block statements(1);
  statements[0] = {.kind = StatementKind::Return, .span = result.span};
  statements[0].values.push_back(std::move(result));
  return statements;
}

Index compilePython(Unit& unit, ComponentInfo& component, const BodyContext& context, PythonBody body,
                    const Span& span) {
  if (!body.unsupported) body.unsupported = python::compileStatements(unit, component, context, body.statements, span);
  if (!body.unsupported) return kNone;
  const std::string& construct = body.unsupported->construct;
  const std::size_t cure = std::min(construct.find(';'), construct.size());
  const FunctionDecl* decl = unit.functions[context.function].decl;
  const std::string& name = unit.program.functions[context.function].name;
  const std::string& owner = component.decl->name.text;
  return compileUnsimulated(
      unit, component, context, body.unsupported->span,
      concat(decl == nullptr ? concat(name, " of ", owner) : joinPath(owner, name), " uses ", construct.substr(0, cure),
             ", which is outside the Python subset", construct.substr(cure)));
}

// Whether the text has `self.` or `msg.` outside its strings.
bool usesSelfOrMessage(std::string_view text) {
  char quote = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, nameLength(text));
    const std::string_view after = trimmed(text.substr(word.size()));
    if (quote == 0 && (word == "self" || word == "msg") && (after.starts_with('.') || after.starts_with("?.")))
      return true;
    if (text[0] == quote) {
      quote = 0;
    } else if (quote == 0 && (text[0] == '"' || text[0] == '\'')) {
      quote = text[0];
    }
    text.remove_prefix(std::min(text.size(), std::max<std::size_t>(word.size(), text[0] == '\\' ? 2 : 1)));
  }
  return false;
}

}  // namespace

Index compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Body& body) {
  if (body.language == Language::Python)
    return compilePython(unit, component, context, parsePythonBody(unit.sources, body.code), body.opening);
  if (body.language == Language::TypeScript) {
    typescript::compileBody(unit, component, context, body.code, body.opening);
  } else {
    compileStatements(unit, component, context, parseActions(unit.sources, unit.diagnostics, body.code), body.opening);
  }
  return kNone;
}

Index compileGuard(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code) {
  unit.program.functions[context.function].answersAtOnce = true;
  const Language language =
      usesSelfOrMessage(unit.sources.text(code)) ? component.decl->guardLanguage : Language::Arche;
  if (language == Language::Python) {
    PythonExpression guard = parsePythonExpression(unit.sources, code);
    return compilePython(unit, component, context, {returning(std::move(guard.expr)), guard.unsupported}, code);
  }
  if (language == Language::TypeScript) {
    typescript::compileBody(unit, component, context, code, code);
  } else {
    compileResult(unit, component, context, parseExpression(unit.sources, unit.diagnostics, code));
  }
  return kNone;
}

void compileResult(Unit& unit, ComponentInfo& component, const BodyContext& context, Expr result) {
  unit.program.functions[context.function].answersAtOnce = true;
  const Span span = result.span;
  compileStatements(unit, component, context, returning(std::move(result)), span);
}

}  // namespace arche
