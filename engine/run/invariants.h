// What must be true of a run's state between any two events. The dev and sanitized builds check it as they run, so a
// fault in the kernel is caught near where it happens, and not by a wrong trace much later.
#pragma once

#include <optional>
#include <string>

#include "engine/run/state.h"

namespace arche {

// Describes the first that does not hold. A run that an error has ended was cut off in the middle of an event, and need
// not meet them.
std::optional<std::string> findBrokenInvariant(const Executable& executable, const RunState& state);

}  // namespace arche
