// What a sensor's out port does to a message that leaves, and an actuator's in port to one that arrives.
#include <array>

#include "engine/base/random.h"
#include "engine/run/run.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {

const Slot* Run::measure(Index port, const PortMessage& portMessage, const Slot* payload) {
  scratch_.payload.assign(payload, payload + program_->messages[portMessage.message].size);
  measurePayload(*program_, portMessage, program_->definitionOf(port), &data_[program_->ports[port].data],
                 scratch_.payload.data());
  return scratch_.payload.data();
}

void Run::drive(Index port, const PortMessage& portMessage, Slot* payload) {
  const Port& owner = program_->ports[port];
  for (const DeviceNumber& number : portMessage.numbers) {
    Slot* slots = &data_[owner.data + number.inPort];
    Drive response = Drive::load(slots);
    response.follow(clampCommand(*program_, number, payload), now_);
    response.store(slots);
    touchNetwork();
    if (!traces()) continue;
    const std::array values{floatSlot(response.command), floatSlot(response.target())};
    sink_->write({now_, TraceKind::Drive, owner.part, port, kNone, kNone, 0, values, number.name});
  }
}

}  // namespace arche
