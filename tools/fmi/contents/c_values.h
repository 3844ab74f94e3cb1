// A value of one of FMI's C types as a slot, and back: a float as a float64's bits, and a string as its address.
#pragma once

#include <type_traits>

#include "engine/base/basics.h"

namespace arche {

template <typename Value>
Value slotToC(Slot slot) {
  if constexpr (std::is_floating_point_v<Value>) {
    return static_cast<Value>(asFloat(slot));
  } else if constexpr (std::is_pointer_v<Value>) {
    return std::bit_cast<Value>(slot);
  } else {
    return static_cast<Value>(slot);
  }
}

template <typename Value>
Slot slotOfC(Value value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return canonicalSlot(value);
  } else if constexpr (std::is_pointer_v<Value>) {
    return std::bit_cast<Slot>(value);
  } else {
    return static_cast<Slot>(value);
  }
}

}  // namespace arche
