// An island at one moment. A switch may set off something that lasts only picoseconds, so an island's clock is finer
// than the run's.
#pragma once

#include <cmath>
#include <compare>
#include <vector>

#include "engine/vm/actuator.h"

namespace arche {

struct FineTime {
  Time whole = 0;
  double fraction = 0;  // of the next nanosecond

  auto operator<=>(const FineTime&) const = default;

  // An offset counts nanoseconds from a moment's `whole`.
  [[nodiscard]] FineTime atOffset(double offset) const {
    const double floor = std::floor(offset);
    return {whole + static_cast<Time>(floor), offset - floor};
  }
  [[nodiscard]] double offsetOf(const FineTime& other) const {
    return static_cast<double>(other.whole - whole) + other.fraction;
  }
  [[nodiscard]] double nanosecondsTo(const FineTime& other) const { return offsetOf(other) - fraction; }
  [[nodiscard]] Time ceiling() const { return fraction > 0 ? whole + 1 : whole; }
};

struct NetworkPoint {
  FineTime time;
  std::vector<double> values;
  std::vector<Drive> drives;  // beside the inputs
  // The loops alone do not decide their unknowns, as when an ideal switch ties states. Only an implicit step can go on.
  bool isSingular = false;
  bool slides = false;  // some condition does
};

}  // namespace arche
