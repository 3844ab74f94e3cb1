// `archec physics`: prints what the compiler made of a system's equations, for someone who wants to know why a network
// is slow or refused.
#pragma once

#include <string>

#include "engine/compile/model.h"

namespace arche {

int describePhysics(const std::string& file, const Selection& selection);

}  // namespace arche
