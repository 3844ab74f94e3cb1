// Copying values, for the interpreter and for whatever stores its values. It is inline because most values are so short
// that a call would cost more than the copy.
#pragma once

#include <array>
#include <cstring>

#include "engine/base/basics.h"

namespace arche {

// The two ranges may overlap.
[[gnu::always_inline]] inline void copySlots(Slot* to, const Slot* from, Index count) {
  if (count == 1) {
    *to = *from;
  } else if (count == 2) {
    const Slot last = from[1];
    to[0] = from[0];
    to[1] = last;
  } else if (count - 3 < 2) {
    std::array<Slot, 4> ends{};
    std::memcpy(ends.data(), from, 2 * sizeof(Slot));
    std::memcpy(&ends[2], from + count - 2, 2 * sizeof(Slot));
    std::memcpy(to, ends.data(), 2 * sizeof(Slot));
    std::memcpy(to + count - 2, &ends[2], 2 * sizeof(Slot));
  } else if (count > 0) {
    std::memmove(to, from, count * sizeof(Slot));
  }
}

}  // namespace arche
