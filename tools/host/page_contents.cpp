// The model's own run is compiled with the cases, so that all which change only first values share its Program.
#include "tools/host/page_contents.h"

#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/program/saved_inputs.h"

namespace arche {

PageContents pageContents(const Model& model, const Selection& selection, Program program, ParamUses uses,
                          std::span<const CheckedCase> cases, std::shared_ptr<const MujocoWiring> mujoco,
                          std::optional<Time> length) {
  PageContents contents{nullptr, {.spec = defaultSpec(program), .paramUses = std::move(uses)}};
  contents.setup.spec.end = length.value_or(contents.setup.spec.end);
  if (cases.empty()) {
    contents.setup.spec.mujoco = std::move(mujoco);
    contents.program = std::make_shared<const Program>(std::move(program));
    return contents;
  }
  std::vector<const CheckedCase*> all{&plainRun()};
  for (const CheckedCase& each : cases.first(std::min<std::size_t>(cases.size(), limits::kCasesInAPage)))
    all.push_back(&each);
  std::vector<TestCase>& compiled = contents.setup.cases =
      compileCases(model, all, selection, mujoco ? PlantIs::BuiltIn : PlantIs::Absent, length);
  contents.program = compiled[0].program;
  contents.setup.spec.mujoco = compiled[0].mujoco;
  compiled.erase(compiled.begin());
  return contents;
}

PageContents pageContents(const Model& model, const Selection& selection, BuiltSystem built,
                          std::optional<Time> length) {
  return pageContents(model, selection, built.instance.takeProgram().value(), std::move(built.paramUses), built.cases,
                      std::move(built.mujoco), length);
}

void setRun(PageContents& page, RunSpec spec, std::vector<std::string> plots) {
  if (!page.setup.cases.empty()) page.setup.caseInputs = writeSavedInputs(*page.program, {spec.inputs, spec.chance});
  spec.mujoco = page.setup.spec.mujoco;
  page.setup.spec = std::move(spec);
  page.setup.plots = std::move(plots);
}

}  // namespace arche
