// Storage for payloads under way and suspended bodies. Blocks are reused by size, so a steady run allocates nothing.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

class Heap {
 public:
  Heap() { free_.fill(kNone); }

  // A block that was released, or kNone.
  Index reuse(Index slots) {
    Index& first = free_[classOf(slots)];
    const Index block = first;
    if (block != kNone) first = static_cast<Index>(slots_[block]);
    return block;
  }

  // A new block. This may move every other.
  Index grow(Index slots) {
    const Index block = size();
    slots_.resize(block + std::size_t{blockSize(slots)});
    return block;
  }

  void release(Index block, Index slots) {
    Index& first = free_[classOf(slots)];
    slots_[block] = first;
    first = block;
  }

  Slot* at(Index block) { return slots_.data() + block; }
  [[nodiscard]] const Slot* at(Index block) const { return slots_.data() + block; }
  [[nodiscard]] Index size() const { return sizeOf(slots_); }

  // What a block for so many slots really takes, and what the released blocks take together.
  static Index blockSize(Index slots) { return 1U << classOf(slots); }
  [[nodiscard]] Index freeSlots() const {
    Index slots = 0;
    for (unsigned sizeClass = 0; sizeClass < free_.size(); ++sizeClass) {
      for (Index block = free_[sizeClass]; block != kNone; block = static_cast<Index>(slots_[block]))
        slots += 1U << sizeClass;
    }
    return slots;
  }

 private:
  // Blocks come in powers of two.
  static unsigned classOf(Index slots) { return slots <= 1 ? 0 : static_cast<unsigned>(std::bit_width(slots - 1)); }

  std::vector<Slot> slots_;
  std::array<Index, 32> free_{};  // a list for each size, linked through the blocks' first slots
};

}  // namespace arche
