// web/package/archec/worker.ts gives the module its `world` when the command line has --mujoco.
#include "tools/archec/own_mujoco.h"

#include <emscripten/val.h>

namespace arche {

void tryInMujoco(const std::string& world) {
  const auto fault = emscripten::val::module_property("world").call<std::string>("load", world);
  if (!fault.empty()) throw Refusal(fault);
}

void loadIntoMujoco(const std::string& world, const SimOptions& /*options*/) { tryInMujoco(world); }

}  // namespace arche
