#include "engine/compile/model.h"

#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"
#include "engine/compile/loader.h"
#include "engine/compile/system/system.h"
#include "engine/compile/unit.h"
#include "engine/syntax/name_forms.h"

namespace arche {
namespace {

template <typename Work>
bool attemptWhole(Unit& unit, Work work) {
  try {
    return unit.diagnostics.attempt(work);
  } catch (const GiveUp&) {
    return false;
  }
}

}  // namespace

Model::Model(const std::string& path, const FileReader& read) : unit_(std::make_unique<Unit>()) {
  Unit& unit = *unit_;
  attemptWhole(unit, [&] {
    loadFiles(unit, path, read);
    // With a declaration missing, every use of it would be one more error.
    if (unit.diagnostics.hasErrors()) return;
    declareEverything(unit);
    compileComponents(unit);
    componentsCompiled_ = true;
  });
}

Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

std::optional<Program> Model::build(const Selection& selection) {
  if (!componentsCompiled_) return std::nullopt;
  attemptWhole(*unit_, [&] { buildSystem(*unit_, selection); });
  if (hasErrors()) return std::nullopt;
  return unit_->program;
}

void Model::checkSystems() {
  if (componentsCompiled_) attemptWhole(*unit_, [&] { checkEverySystem(*unit_); });
}

bool Model::hasErrors() const { return unit_->diagnostics.hasErrors(); }

std::vector<Diagnostic> Model::diagnostics() const {
  std::vector<Diagnostic> diagnostics = unit_->diagnostics.sorted();
  NameForms forms(unit_->sources);
  for (Diagnostic& diagnostic : diagnostics) diagnostic.message = forms.explain(diagnostic.message);
  return diagnostics;
}

const Program& Model::components() const { return unit_->program; }
const Sources& Model::sources() const { return unit_->sources; }

}  // namespace arche
