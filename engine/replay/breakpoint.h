// An event on which playing pauses. It is matched against the trace, so the kernel needs to know nothing of
// breakpoints.
#pragma once

#include <cstdint>

#include "engine/program/program.h"
#include "engine/run/trace.h"

namespace arche {

struct Breakpoint {
  enum class Kind : std::uint8_t { State, Message, Error };

  [[nodiscard]] bool matches(const Program& program, const TraceEvent& event) const;

  Kind kind = Kind::Error;
  Index part = kNone;     // for a message, the sender or the receiver; kNone is any
  Index subject = kNone;  // the state or the message; kNone is any message
};

// Whether `event` concerns `part` or a part inside it, as its owner or as the receiver of its message.
bool involves(const Program& program, const TraceEvent& event, Index part);

}  // namespace arche
