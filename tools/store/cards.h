// A card for each system, component, message and type that a package declares.
#pragma once

#include <string>

#include "tools/store/package_model.h"

namespace arche {

// With their headings.
std::string renderCards(const PackageModel& model);

}  // namespace arche
