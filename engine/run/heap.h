// Storage for payloads under way and suspended bodies. Blocks are reused by size, so a steady run allocates nothing.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "engine/program/basics.h"

namespace arche {

class Heap {
 public:
  Heap() { free_.fill(kNone); }

  // This may move every block.
  Index allocate(Index slots) {
    const unsigned sizeClass = classOf(slots);
    const Index block = free_[sizeClass];
    if (block != kNone) {
      free_[sizeClass] = static_cast<Index>(slots_[block]);
      return block;
    }
    slots_.resize(slots_.size() + (std::size_t{1} << sizeClass));
    return size() - (Index{1} << sizeClass);
  }

  void release(Index block, Index slots) {
    Index& first = free_[classOf(slots)];
    slots_[block] = first;
    first = block;
  }

  Slot* at(Index block) { return slots_.data() + block; }
  [[nodiscard]] const Slot* at(Index block) const { return slots_.data() + block; }
  [[nodiscard]] Index size() const { return sizeOf(slots_); }

 private:
  static unsigned classOf(Index slots) { return slots <= 1 ? 0 : static_cast<unsigned>(std::bit_width(slots - 1)); }

  std::vector<Slot> slots_;
  std::array<Index, 32> free_{};
};

// For the handful of slots that most values have, a plain loop beats a call to memcpy.
inline void copySlots(Slot* to, const Slot* from, Index count) {
  if (count == 1) {
    *to = *from;
    return;
  }
  for (Index i = 0; i < count; ++i) to[i] = from[i];
}

}  // namespace arche
