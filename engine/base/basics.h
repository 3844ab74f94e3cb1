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
// Beyond this a JavaScript number cannot hold every integer. As a time, it is about 104 days.
constexpr std::int64_t kLargestExactInteger = std::int64_t{1} << 53;

constexpr Time kMicrosecond = 1'000;
constexpr Time kMillisecond = 1'000'000;
constexpr Time kSecond = 1'000'000'000;
constexpr Time kMinute = 60 * kSecond;
constexpr Time kHour = 60 * kMinute;
constexpr Time kDay = 24 * kHour;

// 100 years.
constexpr Time kLongestRun = 36'525 * kDay;
// Later than any run.
constexpr Time kNever = kLongestRun + 1;
// So the sum of two times fits, as does a time that is rounded up to a multiple of another. That of three does not.
static_assert(kNever <= std::numeric_limits<Time>::max() / 2);

constexpr double asFloat(Slot slot) { return std::bit_cast<double>(slot); }
constexpr Slot floatSlot(double value) { return std::bit_cast<Slot>(value); }
// The sign and the payload of a NaN depend on the processor, so bits that are compared or shown go through this.
constexpr Slot canonicalSlot(double value) {
  constexpr Slot kInfinity = 0x7FF0'0000'0000'0000;
  constexpr Slot kQuietNaN = 0x7FF8'0000'0000'0000;
  return (floatSlot(value) & std::numeric_limits<Slot>::max()) > kInfinity ? kQuietNaN : floatSlot(value);
}
constexpr double inSeconds(Time time) { return static_cast<double>(time) / 1e9; }

// A time of a run, for JavaScript. One that no double holds is rounded up, so that going to it never falls short.
constexpr double timeAsNumber(Time time) {
  const auto nearest = static_cast<double>(time);
  return static_cast<Time>(nearest) < time ? asFloat(floatSlot(nearest) + 1) : nearest;
}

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
