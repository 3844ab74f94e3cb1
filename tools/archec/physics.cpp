// The compiler writes the report as it builds the network, since the Program keeps too little of the equations to
// describe them.
#include "tools/archec/physics.h"

#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {

int describePhysics(const std::string& file, const Selection& selection) {
  const Instance instance = instantiate(openModel(file), selection, NetworkReport::Written);
  printDiagnostics(instance);
  if (instance.hasErrors()) return kExitRefused;
  Output output;
  output.text() = instance.networkReport();
  output.flush();
  return kExitOk;
}

}  // namespace arche
