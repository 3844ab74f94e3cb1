// Faults are few beside messages, so nothing is marked when one begins: each message looks for those on its way.
#include "engine/run/platform/link_faults.h"

#include <algorithm>

#include "engine/program/values.h"
#include "engine/vm/sensing.h"

namespace arche {

bool isCut(const FaultState& faults, const Link& link) {
  return faults.cuts.contains({.port = link.from}) || faults.cuts.contains({.port = link.to}) ||
         faults.cuts.contains({.port = link.from, .farPort = link.to});
}

bool isPartitioned(const FaultState& faults, Index onePart, Index otherPart) {
  return std::ranges::any_of(faults.partitions, [&](const FaultState::Partition& partition) {
    return isAmong(partition.parts, onePart) != isAmong(partition.parts, otherPart);
  });
}

trace::DropCause findSeverance(const Program& program, const FaultState& faults, Index route) {
  if (faults.partitions.empty() && faults.cuts.empty()) return trace::DropCause::None;
  const Route& way = program.routes[route];
  if (isPartitioned(faults, program.ports[way.from].part, program.ports[way.to].part))
    return trace::DropCause::Partition;
  if (faults.cuts.empty()) return trace::DropCause::None;
  const Platform& platform = program.platform;
  const Index channel = platform.carriageOf(route).forward;
  const bool isSevered = (channel != kNone && faults.cuts.contains({.bus = platform.channels[channel].bus})) ||
                         std::ranges::any_of(std::span(program.hops).subspan(way.firstHop, way.hopCount),
                                             [&](Index hop) { return isCut(faults, program.links[hop]); });
  return isSevered ? trace::DropCause::Cut : trace::DropCause::None;
}

Slot convertedField(const Program& program, Slot value, Index from, Index to) {
  if (from == to) return value;
  const bool areNumbers = program.types[from].isNumber() && program.types[to].isNumber();
  return areNumbers ? nearestAllowed(program.types[to], {}, numberOf(program.types[from], value)) : 0;
}

void holdStuckFields(const Program& program, FaultState& faults, Index port, const PortMessage& listed, Slot* values) {
  const Index record = program.ports[port].data + listed.record;
  for (FaultState::StuckField& stuck : faults.stuck) {
    for (const Probe::Carrier& carrier : stuck.field.carriers) {
      if (carrier.stamp != record + PortMessage::kStamp || !program.types[carrier.type].isScalar()) continue;
      Slot& slot = values[carrier.slot - record - PortMessage::kPayload];
      stuck.commanded = convertedField(program, slot, carrier.type, stuck.field.type);
      slot = convertedField(program, stuck.held, stuck.field.type, carrier.type);
    }
  }
}

}  // namespace arche
