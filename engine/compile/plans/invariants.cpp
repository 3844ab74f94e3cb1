// An invariant's names are looked up in the built system, as a test plan's are, so each part gets code of its own.
#include "engine/compile/plans/invariants.h"

#include <algorithm>
#include <optional>

#include "engine/base/text.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/expression_compiler.h"

namespace arche {
namespace {

void addInvariant(Unit& unit, const Names& names, Index part, const LineDecl& decl) {
  Program& program = unit.program;
  if (decl.code.unsupported) throw cannotUse(*decl.code.unsupported);
  const std::string& path = program.parts[part].path;
  const std::string name = path.empty() ? decl.name.text : concat(decl.name.text, " of ", path);
  try {
    PlanExpression condition = compileValue(unit, names, decl.code.expr, kBool, part);
    program.invariants.push_back({name, unit.place(decl.span), std::move(condition)});
  } catch (const ReadsUnmeasured&) {
    const Index thing =
        unit.platformThing(nullptr, decl.span, concat("the invariant ", decl.name.text, ", which reads a measurement"));
    if (std::ranges::count(program.listedUnsimulated, thing) == 0) program.listedUnsimulated.push_back(thing);
  }
}

}  // namespace

void compileInvariants(Unit& unit) {
  std::optional<Names> names;
  for (Index part = 0; part < unit.program.parts.size() && !unit.diagnostics.hasErrors(); ++part) {
    for (const LineDecl& decl : unit.components[unit.program.parts[part].component].decl->invariants) {
      if (!names) names.emplace(unit.program);
      unit.diagnostics.attempt([&] { addInvariant(unit, *names, part, decl); });
    }
  }
}

}  // namespace arche
