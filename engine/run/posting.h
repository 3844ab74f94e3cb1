// The steps that every message takes on its way, inline for the VM and the event loop.
#pragma once

#include "engine/run/run.h"

namespace arche {

[[gnu::always_inline]] inline void Run::record(const PortShortcut& port, const PortMessage& portMessage,
                                               const Slot* payload, Index size) {
  Slot* slots = &data_[port.data + portMessage.record];
  ++slots[PortMessage::kCount];
  slots[PortMessage::kStamp] = ++passings_;
  copySlots(slots + PortMessage::kPayload, payload, size);
}

// The event still lacks its payload.
[[gnu::always_inline]] inline void Run::post(Event event, const Slot* payload, Index size) {
  event.detail = allocate(event.part, size);
  copySlots(heap_.at(event.detail), payload, size);
  schedule(event);
}

[[gnu::always_inline]] inline Index Run::arrivalPort(const Event& event) const {
  if (event.what == Happening::Arrival) [[likely]]
    return program_->routes[event.subject].to;
  return event.what == Happening::Injection ? event.subject : program_->routes[event.subject].from;
}

}  // namespace arche
