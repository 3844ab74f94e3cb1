#include "tools/archec/native_fmus.h"

namespace arche {

FmusAre fmusUnderRun() { return FmusAre::Listed; }

LaunchFmus fmuLauncherOf(const Model& /*model*/, Time /*timeout*/) { return {}; }

void hostFmuIfAsked(std::span<const char* const> /*arguments*/) {}

int generateFmu(const GenOptions& /*options*/) {
  throw Refusal(
      "an FMU holds the engine as machine code, which the archec of the npm package lacks; use the native archec, "
      "which `npm run build` makes in a checkout of arche-sim");
}

}  // namespace arche
