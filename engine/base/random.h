// Random streams. A stream's whole state is one slot (SplitMix64), so a snapshot holds it like any other value.
// The distributions are ours because those of <random> differ between standard libraries.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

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

inline double exponential(Slot& stream) { return -maths::log(1 - uniform(stream)); }

// The draws that take parameters. The first is of two int64s and gives one; the others are of floats.
enum class Distribution : std::uint8_t { Integers, Uniform, Exponential, Lognormal };
inline constexpr auto kDistributionNames =
    std::to_array<std::string_view>({"randint", "uniform", "exponential", "lognormal"});

// Gives nothing when the parameters make no sense, and `requirementOf` then says what they must be.
inline std::optional<Slot> draw(Distribution distribution, Slot& stream, Slot first, Slot second) {
  if (distribution == Distribution::Integers) {
    if (first > second) return std::nullopt;
    const std::uint64_t count = static_cast<std::uint64_t>(second) - static_cast<std::uint64_t>(first) + 1;
    std::uint64_t bits = nextBits(stream);
    if (count == 0) return static_cast<Slot>(bits);
    // The lowest draws would make some remainders likelier than others.
    while (bits < (0 - count) % count) bits = nextBits(stream);
    return static_cast<Slot>(static_cast<std::uint64_t>(first) + bits % count);
  }
  const double x = asFloat(first);
  const double y = asFloat(second);
  double value = HUGE_VAL;
  if (distribution == Distribution::Uniform && x <= y) value = x + (y - x) * uniform(stream);
  if (distribution == Distribution::Exponential && x >= 0) value = x * exponential(stream);
  if (distribution == Distribution::Lognormal && y >= 0) value = maths::exp(x + y * gauss(stream));
  return std::isfinite(value) ? std::optional(floatSlot(value)) : std::nullopt;
}

constexpr std::string_view requirementOf(Distribution distribution) {
  constexpr auto kRequirements = std::to_array<std::string_view>(
      {"randint(a, b) needs a <= b", "uniform(a, b) needs finite bounds with a <= b",
       "exponential(mean) needs a finite mean that is not negative",
       "lognormal(mu, sigma) takes the mean and the deviation of the logarithm, and sigma cannot be negative; for a "
       "median of 10 ms, write ms(10) * lognormal(0, sigma)"});
  return kRequirements[static_cast<std::size_t>(distribution)];
}

}  // namespace arche::random
