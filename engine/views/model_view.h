// A model as its views need it. web/src/view/model.ts declares the shape of this JSON.
#pragma once

#include <string>

#include "engine/drive/core/run_spec.h"

namespace arche {

std::string describeModel(const Program& program, const RunSpec& spec, const std::vector<std::string>& plots);

}  // namespace arche
