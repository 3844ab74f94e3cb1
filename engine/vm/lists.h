// What the instructions of lists do to a header. Each gives a place in the ring, or kNone when it must fail.
#pragma once

#include "engine/program/types.h"

namespace arche::vm {

inline Index placeInList(const Slot* header, Slot index, Index capacity) {
  if (static_cast<std::uint64_t>(index) >= ListHeader::count(header, capacity)) return kNone;
  return ListHeader::placeOf(header, static_cast<Index>(index), capacity);
}

inline Index growList(Slot* header, Index capacity) {
  const Index count = ListHeader::count(header, capacity);
  if (count == capacity) return kNone;
  header[ListHeader::kCount] = count + 1;
  return ListHeader::placeOf(header, count, capacity);
}

inline Index shrinkList(Slot* header, bool takesNewest, Index capacity) {
  const Index count = ListHeader::count(header, capacity);
  if (count == 0) return kNone;
  const Index place = ListHeader::placeOf(header, takesNewest ? count - 1 : 0, capacity);
  header[ListHeader::kCount] = count - 1;
  if (!takesNewest) header[ListHeader::kOldest] = ListHeader::placeOf(header, 1, capacity);
  return place;
}

}  // namespace arche::vm
