// `--mujoco` outside a page. MuJoCo is WebAssembly, so only the archec of the npm package can run it.
#pragma once

#include <string>

#include "tools/archec/options.h"

namespace arche {

// Readies the built-in MuJoCo with a model's world, or throws a Refusal that says why it cannot.
void loadIntoMujoco(const std::string& world, const SimOptions& options);
// The same for a page that is only written, where that can be done, so that a bad MJCF is found sooner.
void tryInMujoco(const std::string& world);

}  // namespace arche
