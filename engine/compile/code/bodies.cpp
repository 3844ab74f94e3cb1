// Picks the compiler for a body's language. Valid Python that is outside the subset is no error: it becomes a function
// that only writes a note, so that the rest of the model still runs.
#include "engine/compile/code/bodies.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/code/guard_language.h"
#include "engine/compile/code/python/statements.h"
#include "engine/compile/code/typescript/bodies.h"
#include "engine/compile/components/sized_copies.h"
#include "engine/compile/declarations.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

Index compileUnsimulated(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& span,
                         std::string why) {
  const Index listed = unit.unsimulated(&component, span, std::move(why));
  unit.program.unsimulated[listed].isCode = true;
  const FunctionInfo& function = unit.functions[context.function];
  Emitter emitter(unit, function.signatureSize);
  // It still takes its time, with no second note.
  if (context.wcet != kNone) emitter.emit({.op = Op::Wcet, .n = emitter.top(), .c = context.function}, span);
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
  if (!body.unsupported)
    body.unsupported = python::compileStatements(unit, component, context, std::move(body.statements), span);
  if (!body.unsupported) return kNone;
  const std::string& construct = body.unsupported->construct;
  const std::size_t cure = std::min(construct.find(';'), construct.size());
  const FunctionDecl* decl = unit.functions[context.function].decl;
  const std::string& name = unit.program.functions[context.function].name;
  const std::string& owner = component.decl->name.text;
  const std::string whose = decl == nullptr ? concat(name, " of ", owner) : joinPath(owner, name);
  return compileUnsimulated(unit, component, context, body.unsupported->span,
                            body.unsupported->isError
                                ? concat(whose, " cannot run: ", construct)
                                : concat(whose, " uses ", construct.substr(0, cure),
                                         ", which is outside the Python subset", construct.substr(cure)));
}

bool namesSomething(const Unit& unit, const ComponentInfo& component, const BodyContext& context, const Name& name) {
  const auto hasField = [&](Index message) {
    return unit.fieldNamed(unit.program.messages[message].type, name.text) != kNone;
  };
  return component.member(name.text) != nullptr || component.functions.contains(name.text) ||
         findNamed(unit.functions[context.function].parameters, name.text) != kNone ||
         (context.message.fieldsAreBare && std::ranges::any_of(context.message.candidates, hasField)) ||
         std::ranges::any_of(std::array{Namespace::Constant, Namespace::Callable, Namespace::Type},
                             [&](Namespace space) { return unit.declared.find(space, name) != kNone; });
}

// The result's type or kNone, and then each parameter's.
std::vector<Index> typesOf(Unit& unit, ComponentInfo& component, const FunctionDecl& decl) {
  std::vector<Index> types{kNone};
  for (const FieldDecl& parameter : decl.parameters) types.push_back(typeIn(unit, component, parameter.type));
  if (decl.result) types[0] = typeIn(unit, component, *decl.result);
  return types;
}

}  // namespace

Index declareWrittenFunction(Unit& unit, ComponentInfo& component, const FunctionDecl& decl) {
  const std::vector<Index> types = typesOf(unit, component, decl);
  if (decl.original != nullptr && types != typesOf(unit, component, *decl.original)) {
    throw SourceError(decl.body.opening,
                      concat('`', decl.name.text, "` overrides the base's function of that name; give ",
                             "it the same types of parameters and result, or rename it"));
  }
  std::vector<Field> parameters;
  std::set<std::string_view> seen;
  for (const FieldDecl& parameter : decl.parameters) {
    if (!seen.insert(parameter.name.text).second) {
      throw SourceError(parameter.name.span,
                        concat("there is already a parameter `", parameter.name.text, "`; rename one"));
    }
    parameters.push_back({parameter.name.text, types[parameters.size() + 1]});
  }
  const Index function = declareFunction(unit, decl.name.text, types[0], std::move(parameters));
  unit.functions[function].decl = &decl;
  return function;
}

Index compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Body& body) {
  if (body.language == Language::Python)
    return compilePython(unit, component, context, parsePythonBody(unit.sources, body.code), body.opening);
  if (body.language == Language::TypeScript) {
    typescript::compileBody(unit, component, context, body.code, body.opening);
  } else {
    const auto isModels = [&](const Name& name) { return namesSomething(unit, component, context, name); };
    compileStatements(unit, component, context, parseActions(unit.sources, unit.diagnostics, body.code, isModels),
                      body.opening);
  }
  return kNone;
}

Index compileGuard(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code) {
  unit.program.functions[context.function].answersAtOnce = true;
  const Language language = chooseGuardLanguage(unit, component, context, code);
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
