// Something that the solver has to say about a run. Only the first of each kind is written to the trace.
#pragma once

#include <cstdint>
#include <string>

#include "engine/base/basics.h"

namespace arche {

struct Notice {
  enum class Kind : std::uint8_t { Stiff, CoarseStep, Sliding, Chatter, UnmetAssignment };
  static constexpr std::size_t kKinds = 5;

  Kind kind = Kind::Stiff;
  Index part = 0;
  Index place = kNone;  // kNone for the network's own
  std::string text;
};

}  // namespace arche
