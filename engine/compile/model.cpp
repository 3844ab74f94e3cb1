// The order of the compiler's stages. A Model runs those that every system shares; an Instance copies their result and
// runs the rest on the copy, which is all that keeps `instantiate` pure.
#include "engine/compile/model.h"

#include <utility>

#include "engine/check/follow_on_errors.h"
#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/system.h"
#include "engine/compile/unit.h"
#include "engine/compile/wiring_index.h"
#include "engine/syntax/name_forms.h"

namespace arche {

struct ModelContents {
  CheckedModel checked;
  Unit unit{checked};
  bool canBeBuilt = false;  // the text is whole, and every component was compiled, if with errors
};

namespace {

// Says whether it got to the end, if with errors.
bool checkAndCompile(CheckedModel& checked, Unit& unit) {
  NameIndex::Builder names(checked.sources, checked.files);
  unit.nameIndex = &names;
  const bool isWhole = unit.diagnostics.attemptWhole([&] {
    checked.declarations.declare(checked.files, checked.sources, unit.diagnostics);
    resolveDeclarations(unit);
    compileComponents(unit);
    indexWiring(unit);
  });
  unit.nameIndex = nullptr;
  checked.names = names.finish();
  return isWhole;
}

// With a declaration missing, every use of it is one more error. So what is found is kept apart from the syntax errors,
// and sifted; and it takes many more errors than usual to stop the checking.
void checkDamaged(CheckedModel& checked, Unit& unit) {
  constexpr Index kMostErrors = 1000;
  Diagnostics syntaxErrors = std::exchange(unit.diagnostics, Diagnostics(kMostErrors));
  checkAndCompile(checked, unit);
  checked.furtherDiagnostics = explained(unit.diagnostics, checked.sources);
  dropFollowOnErrors(checked.furtherDiagnostics, checked.sources, checked.files);
  unit.diagnostics = std::move(syntaxErrors);
}

}  // namespace

Model::Model(const std::string& path, const FileReader& read) {
  const auto contents = std::make_shared<ModelContents>();
  CheckedModel& checked = contents->checked;
  Unit& unit = contents->unit;

  loadFiles(path, read, checked.sources, checked.files, unit.diagnostics);
  unit.sources = checked.sources;
  for (Index file = 0; file < checked.sources.count(); ++file) unit.program.files.push_back(checked.sources.name(file));
  if (unit.diagnostics.hasErrors()) {
    checkDamaged(checked, unit);
  } else {
    contents->canBeBuilt = checkAndCompile(checked, unit);
  }
  checked.diagnostics = explained(unit.diagnostics, checked.sources);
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

Instance instantiateOnPlatformIfSound(const Model& model, Selection& selection) {
  selection.platform = PlatformIs::On;
  if (Instance instance = instantiate(model, selection); !instance.hasErrors()) return instance;
  selection.platform = PlatformIs::Off;
  return instantiate(model, selection);
}

Instance checkSystems(const Model& model) {
  // One copy serves every system in turn, or a model of many systems would be copied as many times.
  Instance instance(model.contents_);
  Unit& unit = instance.unit();
  if (model.contents_->canBeBuilt) unit.diagnostics.attemptWhole([&] { checkEverySystem(unit); });
  return instance;
}

}  // namespace arche
