// The few types that every layer shares.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <stdexcept>

namespace arche {

// Nanoseconds.
using Time = std::int64_t;
// A row of a table. Tables link to each other by index, so that copying them needs no fixing up.
using Index = std::uint32_t;
// One scalar of any type: an integer, a float's bits, an enum's position or a string's index.
// All bits clear is the zero of every type.
using Slot = std::int64_t;

constexpr Index kNone = ~Index{0};
// Beyond this a JavaScript number could not hold a time exactly.
constexpr Time kLongestRun = Time{1} << 53;
// Later than any run.
constexpr Time kNever = kLongestRun + 1;

constexpr Time kMicrosecond = 1'000;
constexpr Time kMillisecond = 1'000'000;
constexpr Time kSecond = 1'000'000'000;

constexpr double asFloat(Slot slot) { return std::bit_cast<double>(slot); }
constexpr Slot floatSlot(double value) { return std::bit_cast<Slot>(value); }
// The sign and the payload of a NaN depend on the processor, so bits that are compared or shown go through this.
constexpr Slot canonicalSlot(double value) {
  constexpr Slot kInfinity = 0x7FF0'0000'0000'0000;
  constexpr Slot kQuietNaN = 0x7FF8'0000'0000'0000;
  return (floatSlot(value) & std::numeric_limits<Slot>::max()) > kInfinity ? kQuietNaN : floatSlot(value);
}
constexpr double inSeconds(Time time) { return static_cast<double>(time) / 1e9; }

// Adds two times that are not negative, stopping at kNever.
constexpr Time later(Time time, Time delay) { return delay >= kNever - time ? kNever : time + delay; }

template <typename Table>
constexpr Index sizeOf(const Table& table) {
  return static_cast<Index>(table.size());
}

// A request from outside (a name, an input, a stored program) that cannot be met. The text says why, for the user.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace arche
