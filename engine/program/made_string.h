// A string that a run has made. Its slot holds a number that no other string of the run ever has, far from those of the
// Program's strings and from any number that a model is likely to count with.
#pragma once

#include <string>

#include "engine/base/basics.h"

namespace arche {

struct MadeString {
  static constexpr unsigned kSerialBits = 48;
  // As a float, a NaN that arithmetic never gives.
  static constexpr Slot kFirst = Slot{0x7FF5} << kSerialBits;

  // Slots carry no type, so another value may look like one. That only keeps a string for longer.
  static constexpr bool mayBeIn(Slot slot) { return slot >> kSerialBits == kFirst >> kSerialBits; }

  Slot number = 0;
  std::string text;
};

}  // namespace arche
