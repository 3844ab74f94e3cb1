#include "engine/program/sensing.h"

#include <algorithm>
#include <cmath>

#include "engine/program/arithmetic.h"
#include "engine/program/random.h"
#include "engine/program/values.h"

namespace arche {
namespace {

// An integer takes the nearest value that both its range and its type allow.
Slot slotFor(const Type& type, const Range& range, double value) {
  if (type.kind == TypeKind::Float) return floatSlot(type.bits == 32 ? static_cast<float>(value) : value);
  if (std::isnan(value)) return 0;
  value = Range{std::ceil(range.low), std::floor(range.high)}.clamp(std::round(value));
  const bool isUnsigned = type.kind == TypeKind::Unsigned;
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - type.bits + (isUnsigned ? 0 : 1));
  const Slot lowest = isUnsigned ? 0 : -static_cast<Slot>(highest) - 1;
  if (value >= static_cast<double>(highest)) return static_cast<Slot>(highest);
  return value <= static_cast<double>(lowest) ? lowest : wrapToInt(value);
}

double quantise(double value, double resolution) {
  const double steps = std::round(value / resolution);
  // Three steps of 0.1 should read 0.3, which 3 / 10 gives and 3 * 0.1 does not.
  const double stepsPerUnit = std::round(1 / resolution);
  return stepsPerUnit > 0 && 1 / stepsPerUnit == resolution ? steps / stepsPerUnit : steps * resolution;
}

}  // namespace

void measurePayload(const Program& program, const Carried& carried, const PortDefinition& port, Slot* portData,
                    Slot* payload) {
  for (const DeviceNumber& number : carried.numbers) {
    const Type& type = program.types[number.type];
    const double exact = numberOf(type, payload[number.inPayload]);
    const double noise = asFloat(portData[number.inPort]);
    double value = number.range.clamp(noise > 0 ? exact + noise * random::gauss(portData[port.stream]) : exact);
    if (number.resolution > 0) value = quantise(value, number.resolution);
    // A 64-bit integer that nothing changed keeps all its digits.
    if (value != exact) payload[number.inPayload] = slotFor(type, number.range, value);
  }
}

double clampCommand(const Program& program, const DeviceNumber& number, Slot* payload) {
  const Type& type = program.types[number.type];
  Slot& slot = payload[number.inPayload];
  const double asked = numberOf(type, slot);
  if (const double allowed = number.range.clamp(asked); allowed != asked) slot = slotFor(type, number.range, allowed);
  return numberOf(type, slot);
}

}  // namespace arche
