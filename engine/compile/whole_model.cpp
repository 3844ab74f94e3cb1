#include "engine/compile/whole_model.h"

#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/plant/bindings.h"
#include "engine/compile/unit.h"

namespace arche {

std::optional<BuiltSystem> buildWholeModel(Model& model, const Selection& selection, PlantIs plant) {
  std::optional<Program> program = model.build(selection);
  if (!program) return std::nullopt;
  readBindings(model, *program);
  std::vector<CheckedCase> cases = checkPlans(model.unit());
  if (model.hasErrors()) return std::nullopt;
  keepCasesFor(model, *program, cases);
  if (plant == PlantIs::Absent) listAbsentPlant(model.unit(), *program);
  return BuiltSystem{std::move(*program), std::move(cases)};
}

void checkWholeModel(Model& model, CasesAre cases) {
  model.checkSystems();
  if (model.hasErrors()) return;
  for (const ComponentInfo& info : model.unit().components) {
    if (!info.decl->plant) continue;
    const bool isSystem = info.decl->kind == ComponentKind::System;
    const std::optional<Program> program = model.build({.system = isSystem ? info.decl->name.text : ""});
    if (program) readBindings(model, *program);
  }
  const std::vector<CheckedCase> parsed = checkPlans(model.unit());
  if (cases == CasesAre::Compiled && !model.hasErrors()) checkCases(model, parsed);
}

}  // namespace arche
