// `archec dump`, which shows what the compiler made of a model's code.
#pragma once

#include <string>

#include "engine/compile/model.h"

namespace arche {

int dumpBytecode(const std::string& file, const Selection& selection);

}  // namespace arche
