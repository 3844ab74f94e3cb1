// The order of the compiler's stages. A Model runs those that every system shares; an Instance copies their result and
// runs the rest on the copy, which is all that keeps `instantiate` pure.
#include "engine/compile/model.h"

#include <utility>

#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/system.h"
#include "engine/compile/unit.h"
#include "engine/syntax/name_forms.h"

namespace arche {

struct ModelContents {
  CheckedModel checked;
  Unit unit{checked};
  bool canBeBuilt = false;  // every component was compiled, if with errors
};

Model::Model(const std::string& path, const FileReader& read) {
  const auto contents = std::make_shared<ModelContents>();
  CheckedModel& checked = contents->checked;
  Unit& unit = contents->unit;
  Diagnostics& diagnostics = unit.diagnostics;

  diagnostics.attemptWhole([&] { loadFiles(path, read, checked.sources, checked.files, diagnostics); });
  unit.sources = checked.sources;
  for (Index file = 0; file < checked.sources.count(); ++file) unit.program.files.push_back(checked.sources.name(file));
  // With a declaration missing, every use of it would be one more error.
  contents->canBeBuilt = !diagnostics.hasErrors() && diagnostics.attemptWhole([&] {
    checked.declarations.declare(checked.files, checked.sources, diagnostics);
    resolveDeclarations(unit);
    compileComponents(unit);
  });
  checked.diagnostics = explained(diagnostics, checked.sources);
  contents_ = contents;
}

const CheckedModel& Model::checked() const { return contents_->checked; }
const Unit& Model::unit() const { return contents_->unit; }
bool Model::hasErrors() const { return unit().diagnostics.hasErrors(); }
std::vector<Diagnostic> Model::diagnostics() const { return checked().diagnostics; }
const Sources& Model::sources() const { return unit().sources; }
const Program& Model::components() const { return unit().program; }

Instance::Instance(std::shared_ptr<const ModelContents> model)
    : model_(std::move(model)), unit_(std::make_unique<Unit>(model_->unit)) {}
Instance::Instance(Instance&& other) noexcept = default;
Instance& Instance::operator=(Instance&& other) noexcept = default;
Instance::~Instance() = default;

bool Instance::hasErrors() const { return unit_->diagnostics.hasErrors(); }
std::vector<Diagnostic> Instance::diagnostics() const { return explained(unit_->diagnostics, unit_->sources); }
const Sources& Instance::sources() const { return unit_->sources; }
const Program& Instance::program() const { return unit_->program; }
std::string Instance::networkReport() const { return unit_->networkReport.value_or(""); }

std::optional<Program> Instance::takeProgram() {
  if (hasErrors()) return std::nullopt;
  return std::move(unit_->program);
}

Instance instantiate(const Model& model, const Selection& selection, NetworkReport report) {
  Instance instance(model.contents_);
  Unit& unit = instance.unit();
  if (report == NetworkReport::Written) unit.networkReport.emplace();
  if (model.contents_->canBeBuilt) unit.diagnostics.attemptWhole([&] { buildSystem(unit, selection); });
  return instance;
}

Instance checkSystems(const Model& model) {
  // One copy serves every system in turn, or a model of many systems would be copied as many times.
  Instance instance(model.contents_);
  Unit& unit = instance.unit();
  if (model.contents_->canBeBuilt) unit.diagnostics.attemptWhole([&] { checkEverySystem(unit); });
  return instance;
}

}  // namespace arche
