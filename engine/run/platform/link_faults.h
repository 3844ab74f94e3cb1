// What partitions, cuts and stuck fields do to a message. faults.h begins and ends them.
#pragma once

#include "engine/run/state.h"
#include "engine/run/trace.h"

namespace arche {

// What now drops the messages of a route, in either direction; or None.
trace::DropCause findSeverance(const Program& program, const FaultState& faults, Index route);
bool isCut(const FaultState& faults, const Link& link);
bool isPartitioned(const FaultState& faults, Index onePart, Index otherPart);

// Puts the port's stuck values into a payload that passes it.
void holdStuckFields(const Program& program, FaultState& faults, Index port, const PortMessage& listed, Slot* values);
// Messages of one port may give a field different types of number.
Slot convertedField(const Program& program, Slot value, Index from, Index to);

}  // namespace arche
