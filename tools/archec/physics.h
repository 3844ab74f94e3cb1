// `archec physics`
#pragma once

#include <string>

#include "engine/compile/model.h"

namespace arche {

int describePhysics(const std::string& file, const Selection& selection);

}  // namespace arche
