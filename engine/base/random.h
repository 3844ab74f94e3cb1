// Random streams. A stream's whole state is one slot (SplitMix64), so a snapshot holds it like any other value.
// The distributions are ours because those of <random> differ between standard libraries.
#pragma once

#include <cmath>
#include <cstdint>

#include "engine/base/basics.h"
#include "engine/base/maths.h"

namespace arche::random {

constexpr std::uint64_t nextBits(Slot& stream) {
  std::uint64_t bits = static_cast<std::uint64_t>(stream) + 0x9E3779B97F4A7C15U;
  stream = static_cast<Slot>(bits);
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

// Mixing twice keeps neighbouring seeds and keys from giving related streams.
constexpr Slot seededStream(std::uint64_t seed, std::uint64_t key) {
  auto stream = static_cast<Slot>(seed);
  stream = static_cast<Slot>(nextBits(stream) ^ key);
  return static_cast<Slot>(nextBits(stream));
}

// In [0, 1).
constexpr double uniform(Slot& stream) { return static_cast<double>(nextBits(stream) >> 11U) * 0x1p-53; }

// From 0 to `most`, both included.
constexpr Time upTo(Slot& stream, Time most) {
  return static_cast<Time>(nextBits(stream) % (static_cast<std::uint64_t>(most) + 1));
}

// Marsaglia's polar method. The second value of each pair is thrown away, to keep the state one slot.
inline double gauss(Slot& stream) {
  for (;;) {
    const double x = 2 * uniform(stream) - 1;
    const double y = 2 * uniform(stream) - 1;
    const double square = x * x + y * y;
    if (square < 1 && square > 0) return x * std::sqrt(-2 * maths::log(square) / square);
  }
}

}  // namespace arche::random
