// The native program's answer. wasm/archec/own_mujoco.cpp has the other.
#include "tools/archec/own_mujoco.h"

#include "engine/base/text.h"
#include "tools/host/shell.h"

namespace arche {

void loadIntoMujoco(const std::string& /*world*/, const SimOptions& options) {
  const std::string& system = options.selection.system;
  throw Refusal(
      concat("this archec runs MuJoCo only in a page, so --mujoco goes with --html or --serve alone; to run "
             "it here, use the archec of the npm package, or Python's MuJoCo: `archec gen ",
             shellWord(options.file), system.empty() ? "" : " --system " + shellWord(system),
             " --target mujoco`, and then `--plant out/mujoco/plant_bridge.py` in place of --mujoco"));
}

void tryInMujoco(const std::string& /*world*/) {}

}  // namespace arche
