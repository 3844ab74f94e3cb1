#include "tools/archec/load.h"

#include "engine/compile/unit.h"
#include "engine/cosim/plans/case_compiler.h"
#include "engine/cosim/plant/bindings.h"
#include "engine/program/text.h"
#include "tools/archec/commands.h"
#include "tools/archec/console.h"
#include "tools/archec/files.h"

namespace arche {
namespace {

void printUnsimulated(const Program& program, const std::vector<Index>& things) {
  std::string text;
  for (const Index index : things) {
    const Unsimulated& thing = program.unsimulated[index];
    appendPrintable(text, concat(program.placeText(thing.place), ": not simulated: ", thing.text));
    text += '\n';
  }
  printError(text);
}

void checkPlantsAndPlans(Model& model) {
  for (const ComponentInfo& info : model.unit().components) {
    if (!info.decl->plant) continue;
    const bool isSystem = info.decl->kind == ComponentKind::System;
    const std::optional<Program> program = model.build({.system = isSystem ? info.decl->name.text : ""});
    if (program) readBindings(model, *program);
  }
  parseTestPlans(model);
}

}  // namespace

void printDiagnostics(const Model& model) {
  const bool colour = errorsHaveColour();
  for (const Diagnostic& diagnostic : model.diagnostics())
    printError(renderDiagnostic(model.sources(), diagnostic, colour));
}

std::optional<LoadedModel> loadModel(const std::string& file, const Selection& selection) {
  Model model(file, readSourceFile);
  std::optional<Program> program = model.build(selection);
  std::vector<CaseDecl> cases;
  if (program) {
    readBindings(model, *program);
    cases = parseTestPlans(model);
  }
  printDiagnostics(model);
  if (!program || model.hasErrors()) return std::nullopt;
  keepCasesFor(model, *program, cases);
  printUnsimulated(*program, program->listedUnsimulated);
  return LoadedModel{std::move(model), std::move(*program), std::move(cases)};
}

int check(const std::string& file) {
  Model model(file, readSourceFile);
  model.checkSystems();
  if (!model.hasErrors()) checkPlantsAndPlans(model);
  printDiagnostics(model);
  if (model.hasErrors()) return kExitRefused;
  const Program& program = model.components();
  std::vector<Index> all(program.unsimulated.size());
  for (Index i = 0; i < all.size(); ++i) all[i] = i;
  printUnsimulated(program, all);
  return kExitOk;
}

}  // namespace arche
