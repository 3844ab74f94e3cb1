// Python's format specs: the `>8.3f` of `f"{x:>8.3f}"`.
#pragma once

#include <string>
#include <string_view>

#include "engine/program/types.h"

namespace arche {

// Whether Python accepts the spec for a value of this type.
bool formatSpecFits(std::string_view text, const Type& type);
// The spec must fit. `plain` is the value as a log prints it.
std::string applyFormatSpec(std::string_view spec, const Type& type, Slot value, std::string_view plain);

}  // namespace arche
