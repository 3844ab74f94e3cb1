// Each stage runs only when those before it found no error, since a missing part would make every name of it one more.
#include "engine/compile/whole_model.h"

#include <algorithm>

#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/plant/bindings.h"
#include "engine/compile/platform/deploy.h"
#include "engine/compile/system/fmus.h"
#include "engine/compile/system/param_uses.h"
#include "engine/compile/unit.h"

namespace arche {
namespace {

// `archec sim` takes a block whatever it holds, so what only `archec run` would refuse is a warning here.
void checkPlatforms(const Model& model, Unit& unit) {
  if (std::ranges::none_of(unit.program.unsimulated, &Unsimulated::isOfPlatform)) return;
  for (const ComponentInfo& info : model.unit().components) {
    if (info.decl->kind != ComponentKind::System) continue;
    const Instance system = instantiate(model, {.system = info.decl->name.text, .platform = PlatformIs::On});
    warnOfRefusals(system.unit().diagnostics, unit.diagnostics);
  }
}

}  // namespace

BuiltSystem buildWholeModel(const Model& model, const Selection& selection, PlantIs plant) {
  BuiltSystem built{instantiate(model, selection)};
  if (built.instance.hasErrors()) return built;
  Unit& unit = built.instance.unit();
  built.paramUses = paramUsesOf(unit);
  built.plant = compileBindings(unit);
  built.cases = checkPlans(unit);
  keepCasesFor(unit, built.cases);
  if (settlePlant(unit, plant) && built.plant) built.mujoco = wireToMujoco(unit, *built.plant, selection.keyframe);
  return built;
}

Instance checkWholeModel(const Model& model, CasesAre cases) {
  Instance all = checkSystems(model);
  if (all.hasErrors()) return all;
  Unit& unit = all.unit();
  for (const ComponentInfo& info : unit.components) {
    if (!info.decl->plant || all.hasErrors()) continue;
    Instance system = instantiate(model, {.system = info.decl->name.text});
    if (!system.hasErrors()) compileBindings(system.unit());
    unit.diagnostics.merge(system.unit().diagnostics);
  }
  if (!all.hasErrors()) checkPlatforms(model, unit);
  if (!all.hasErrors()) warnOfFmuBlocks(unit);
  const std::vector<CheckedCase> checked = checkPlans(unit);
  if (cases == CasesAre::Compiled && !all.hasErrors()) checkCases(model, checked, unit.diagnostics);
  return all;
}

}  // namespace arche
