// A fingerprint of a run, for telling cheaply whether two runs are still the same, and where they first differ.
// It follows what the state means, not where it lies in memory: events count in the order that they will happen,
// payloads by their contents, and strings by their text. A body's locals and JavaScript's memory cannot be read in this
// way, so a difference there shows only once it reaches a variable, a message or a wait.
#pragma once

#include <cstdint>

#include "engine/run/state.h"

namespace arche {

// The quantities in the state's data must be those of its present time.
std::uint64_t hashState(const Executable& executable, const RunState& state);

}  // namespace arche
