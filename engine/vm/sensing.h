// The numbers of sensors and actuators, apart from any Run, so that a plant's side can apply them in the same way.
#pragma once

#include "engine/program/program.h"

namespace arche {

// The nearest value that both a number's type and its range allow.
Slot nearestAllowed(const Type& type, const Range& range, double value);

// With noise of this level from the stream, saturated to its range and rounded to its resolution.
double measureNumber(const DeviceNumber& number, double exact, double noise, Slot& stream);

// Adds noise to each number, saturates it to its range and rounds it to its resolution, but not out of the range.
// `portData` holds the port's noise levels and its random stream.
void measurePayload(const Program& program, const PortMessage& portMessage, const PortDefinition& port, Slot* portData,
                    Slot* payload);

// Clamps one number of a command to its range, in place, and gives it.
double clampCommand(const Program& program, const DeviceNumber& number, Slot* payload);

}  // namespace arche
