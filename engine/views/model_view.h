// A model as its views need it. web/src/view/model.ts declares the shape of this JSON.
#pragma once

#include <string>

#include "engine/replay/setup.h"

namespace arche {

std::string describeModel(const Program& program, const RunSetup& setup);

}  // namespace arche
