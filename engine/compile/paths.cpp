// An index in a path is a constant of whichever language the path is written in, so each is folded by that language's
// own compiler.
#include "engine/compile/paths.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/code/python/expressions.h"

namespace arche {

std::string pathText(Unit& unit, const Expr& path, Language language) {
  return pathText(path, [&](const Expr& expr) {
    return language == Language::Python ? pythonConstant(unit, expr, kInt64) : Constants(unit).integer(expr);
  });
}

std::string pathText(const Expr& path, const std::function<Slot(const Expr&)>& indexOf) {
  std::string text;
  for (const Expr* step : pathSteps(path)) {
    text = step->kind == ExprKind::Element ? concat(text, '[', indexOf(step->operands[1]), ']')
                                           : joinPath(text, step->name.text);
  }
  if (text.empty()) throw SourceError(path.span, "expected a name such as part.name");
  return text;
}

Slot pythonConstant(Unit& unit, const Expr& expr, Index type) {
  Emitter emitter(unit, 0, true);
  Scope scope{.component = &unit.components[unit.program.parts[0].component]};
  python::Locals locals;
  try {
    const Value value = python::Expressions(unit, emitter, scope, locals).valueAs(expr, type);
    if (!value.isConstant) throw SourceError(expr.span, "this must be known before the run starts; use a constant");
    return value.slots[0];
  } catch (const Unsupported& unsupported) {
    throw cannotUse(unsupported);
  }
}

SourceError cannotUse(const Unsupported& unsupported) {
  return {unsupported.span, concat("a test plan cannot use ", unsupported.construct)};
}

std::string placeText(const Sources& sources, const Span& span) {
  const Place place = sources.place(span.file, span.begin);
  return concat(sources.name(span.file), ':', place.line, ':', place.column);
}

std::string oneLine(const Sources& sources, const Span& span) {
  std::string text;
  for (std::string_view rest = sources.text(span); !rest.empty();) {
    const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    append(text, text.empty() ? "" : " ", trimmed(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return text;
}

}  // namespace arche
