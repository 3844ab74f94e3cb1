// They are compiled as the functions of a component with no members, so no name in them can mean a part's.
#include "engine/compile/shared_functions.h"

#include "engine/compile/code/bodies.h"
#include "engine/compile/declarations.h"

namespace arche {
namespace {

Index declareShared(Unit& unit, const FunctionDecl& decl) {
  if (decl.name.text == "main") throw SourceError(decl.name.span, "`main` runs in a part; move it into a component");
  requireKnown(decl.properties, {}, "a top-level function");
  return declareWrittenFunction(unit, unit.noPart, decl);
}

// Null when the name is no function's.
const CallableInfo* sharedFunctionNamed(Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::Callable, name);
  if (found == kNone || unit.callables[found].decl->function == nullptr) return nullptr;
  CallableInfo& info = unit.callables[found];
  resolveOnce(unit, info.resolution, name, [&] { info.row = declareShared(unit, *info.decl->function); });
  return &info;
}

}  // namespace

void compileSharedFunctions(Unit& unit) {
  for (const CallableInfo& info : unit.callables) {
    const FunctionDecl* decl = info.decl->function;
    if (decl == nullptr) continue;
    unit.diagnostics.attempt(
        [&] { compileBody(unit, unit.noPart, {.function = findSharedCode(unit, decl->name)}, decl->body); });
  }
  // What is not simulated in them is listed for every system.
  const std::vector<Index>& skipped = unit.noPart.unsimulated;
  for (ComponentInfo& info : unit.components) {
    if (info.decl->kind == ComponentKind::System)
      info.unsimulated.insert(info.unsimulated.end(), skipped.begin(), skipped.end());
  }
}

const FunctionDecl* findSharedFunction(Unit& unit, const Name& name) {
  const CallableInfo* info = sharedFunctionNamed(unit, name);
  return info == nullptr ? nullptr : info->decl->function;
}

Index findSharedCode(Unit& unit, const Name& name) {
  const CallableInfo* info = sharedFunctionNamed(unit, name);
  return info == nullptr ? kNone : info->row;
}

void requirePart(const ComponentInfo& component, std::string_view deed, const Span& span) {
  if (component.isComponent()) return;
  throw SourceError(span, concat("a top-level function has no part, so it cannot ", deed,
                                 "; do that in its caller, or move it into a component"));
}

}  // namespace arche
