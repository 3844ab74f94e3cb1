#include "tools/archec/physics.h"

#include "engine/compile/unit.h"
#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {

int describePhysics(const std::string& file, const Selection& selection) {
  Model model = openModel(file);
  model.unit().networkReport.emplace();
  const bool isBuilt = model.build(selection).has_value();
  printDiagnostics(model);
  if (!isBuilt) return kExitRefused;
  Output output;
  output.text() = model.unit().networkReport.value_or("");
  output.flush();
  return kExitOk;
}

}  // namespace arche
