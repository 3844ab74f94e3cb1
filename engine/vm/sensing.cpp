// A sensor's noise, range and resolution, and an actuator's range, applied to a payload number by number.
#include "engine/vm/sensing.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/random.h"
#include "engine/program/values.h"
#include "engine/vm/arithmetic.h"

namespace arche {
namespace {

// The float32 nearest to a limit such as 0.1 may lie just beyond it. Its neighbour is then taken, if that is inside.
double narrowInside(const Range& range, double value) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto nearest = static_cast<float>(value);
  if (!(nearest < range.low || nearest > range.high)) return nearest;
  const double inner = std::nextafter(nearest, nearest < range.low ? kInfinity : -kInfinity);
  return range.clamp(inner) == inner ? inner : nearest;
}

double quantise(double value, double resolution) {
  const double steps = std::round(value / resolution);
  if (!std::isfinite(steps)) return value;
  // Three steps of 0.1 should read 0.3, which 3 / 10 gives and 3 * 0.1 does not.
  const double stepsPerUnit = std::round(1 / resolution);
  return stepsPerUnit > 0 && 1 / stepsPerUnit == resolution ? steps / stepsPerUnit : steps * resolution;
}

}  // namespace

Slot nearestAllowed(const Type& type, const Range& range, double value) {
  value = range.clamp(value);
  if (type.kind == TypeKind::Float) return floatSlot(type.bits == 32 ? narrowInside(range, value) : value);
  value = Range{std::ceil(range.low), std::floor(range.high)}.clamp(std::isnan(value) ? 0 : std::round(value));
  const bool isUnsigned = type.kind == TypeKind::Unsigned;
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - type.bits + (isUnsigned ? 0 : 1));
  const Slot lowest = isUnsigned ? 0 : -static_cast<Slot>(highest) - 1;
  if (value >= static_cast<double>(highest)) return static_cast<Slot>(highest);
  return value <= static_cast<double>(lowest) ? lowest : wrapToInt(value);
}

double measureNumber(const DeviceNumber& number, double exact, double noise, Slot& stream) {
  const double value = number.range.clamp(noise > 0 ? exact + noise * random::gauss(stream) : exact);
  return number.resolution > 0 ? quantise(value, number.resolution) : value;
}

void measurePayload(const Program& program, const PortMessage& portMessage, const PortDefinition& port, Slot* portData,
                    Slot* payload) {
  for (const DeviceNumber& number : portMessage.numbers) {
    const Type& type = program.types[number.type];
    const double exact = numberOf(type, payload[number.inPayload]);
    const double value = measureNumber(number, exact, asFloat(portData[number.inPort]), portData[port.stream]);
    // A 64-bit integer that nothing changed keeps all its digits.
    if (value != exact) payload[number.inPayload] = nearestAllowed(type, number.range, value);
  }
}

double clampCommand(const Program& program, const DeviceNumber& number, Slot* payload) {
  const Type& type = program.types[number.type];
  Slot& slot = payload[number.inPayload];
  const double asked = numberOf(type, slot);
  if (number.range.clamp(asked) != asked) slot = nearestAllowed(type, number.range, asked);
  return numberOf(type, slot);
}

}  // namespace arche
