// Sending, crossing links and arriving, and what a sensor's or an actuator's port does to a message.
#include "engine/run/transport.h"

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {

void Transport::send(Index part, Index port, const PortMessage& listed, const Slot* values) {
  transmit(part, port, listed, listed.numbers.empty() ? values : measure(port, listed, values));
}

void Transport::sendReading(Index part, Index port, const PortMessage& listed, const Slot* values) {
  tracer_.write(part, [&] { return trace::Input{{port, kNone, listed.message, 0, {values, listed.size}}}; });
  transmit(part, port, listed, values);
}

void Transport::transmit(Index part, Index port, const PortMessage& listed, const Slot* values) {
  recordPassing(port, listed, values);
  const Executable::PortRow& sender = executable_.ports[port];
  const Outgoing outgoing{port, part, listed.message, {values, listed.size}};
  if (sender.routeCount == 0) [[unlikely]]
    return dropForWantOfRoute(outgoing);
  const Index end = sender.firstRoute + sender.routeCount;
  for (Index route = sender.firstRoute; route != end; ++route) travel(outgoing, route, false);
}

std::optional<std::string> Transport::reply(event::Arrival trigger, Index message, const Slot* values) {
  const Port& port = program_.ports[trigger.port];
  const PortMessage* listed = findPortMessage(program_.definitionOf(trigger.port).sends, message);
  if (listed == nullptr) {
    return concat("cannot reply ", program_.messages[message].name, " on ", port.path,
                  "; add it to the port's `sends`");
  }
  if (!listed->numbers.empty()) values = measure(trigger.port, *listed, values);
  recordPassing(trigger.port, *listed, values);
  const Outgoing outgoing{trigger.port, port.part, message, {values, listed->size}};
  trigger.route == kNone ? dropForWantOfRoute(outgoing) : travel(outgoing, trigger.route, !trigger.isReply);
  return std::nullopt;
}

void Transport::inject(Index port, Index message, const Slot* values) {
  const Port& entry = program_.ports[port];
  const Outgoing outgoing{kNone, kNone, message, {values, program_.messages[message].size}};
  if (!entry.onlyForwards) {
    tracer_.write(entry.part, [&] { return trace::Send{{kNone, port, message, state_.now, outgoing.values}}; });
    post(state_.now, entry.part, {port, message}, outgoing.values);
  }
  if (!program_.definitionOf(port).isInput) return;
  for (Index i = 0; i < entry.routeCount; ++i) travel(outgoing, entry.firstRoute + i, false);
}

// Takes a message along one route.
void Transport::travel(const Outgoing& outgoing, Index route, bool isReply) {
  const Executable::RouteRow& row = executable_.routes[route];
  const Executable::RouteRow::End to = row.destination(isReply);
  Time delay = row.latency;
  const bool isLost = row.isRandom && !crossHops(program_.routes[route], delay);
  const Time arrival = later(state_.now, delay);

  // A message from the user has no sender, so it is traced at its receiver, and no reply can go back.
  const bool isFromUser = outgoing.from == kNone;
  const Index tracedPart = isFromUser ? to.part : outgoing.part;
  const auto record = [&] {
    return trace::Message{outgoing.from, to.port, outgoing.message, arrival, outgoing.values};
  };
  if (isLost) [[unlikely]]
    return tracer_.write(tracedPart, [&] { return trace::Drop{record()}; });
  tracer_.write(tracedPart, [&] { return trace::Send{record()}; });
  post(arrival, to.part, {to.port, outgoing.message, 0, isFromUser ? kNone : route, isReply}, outgoing.values);
}

// Adds each hop's jitter to `delay`. Gives false when a hop loses the message. A reply draws in the same order.
[[gnu::noinline]] bool Transport::crossHops(const Route& route, Time& delay) {
  for (const Index hop : std::span(program_.hops).subspan(route.firstHop, route.hopCount)) {
    const Link& link = program_.links[hop];
    if (link.loss > 0 && random::uniform(state_.data[link.stream]) < link.loss) return false;
    if (link.jitter > 0) delay = later(delay, random::upTo(state_.data[link.stream], link.jitter));
  }
  return true;
}

// Gives the arrival a copy of the payload, and schedules it.
void Transport::post(Time time, Index part, event::Arrival arrival, std::span<const Slot> values) {
  arrival.payload = storage_.storePayload(part, values.data(), sizeOf(values));
  scheduler_.schedule(time, part, arrival);
}

void Transport::dropForWantOfRoute(const Outgoing& outgoing) {
  tracer_.write(outgoing.part,
                [&] { return trace::Drop{{outgoing.from, kNone, outgoing.message, 0, outgoing.values}}; });
}

void Transport::receive(const PartState& part, const event::Arrival& arrival) {
  const PortMessage* listed = executable_.listedAt(arrival.port, arrival.message);
  if (listed == nullptr) [[unlikely]]
    return;
  Slot* const values = state_.heap.at(arrival.payload);
  if (part.isStoodIn) [[unlikely]] {
    keepForPlant(arrival, {values, listed->size});
  } else if (!listed->numbers.empty()) {
    drive(arrival.port, *listed, values);
  }
  recordPassing(arrival.port, *listed, values);
}

[[gnu::noinline]] void Transport::keepForPlant(const event::Arrival& arrival, std::span<const Slot> values) {
  state_.plantCommands.push_back({state_.now, arrival.port, arrival.message, {values.begin(), values.end()}});
}

// A port keeps the last message of each kind, for plots and test plans to read.
void Transport::recordPassing(Index port, const PortMessage& listed, const Slot* values) {
  Slot* const record = &state_.data[executable_.ports[port].data + listed.record];
  ++record[PortMessage::kCount];
  record[PortMessage::kStamp] = ++state_.counts.passings;
  copySlots(record + PortMessage::kPayload, values, listed.size);
}

// Gives the payload as a sensor reports it, with its noise, range and resolution.
[[gnu::noinline]] const Slot* Transport::measure(Index port, const PortMessage& listed, const Slot* values) {
  measured_.assign(values, values + listed.size);
  measurePayload(program_, listed, program_.definitionOf(port), &state_.data[program_.ports[port].data],
                 measured_.data());
  return measured_.data();
}

// Clamps each of an actuator's commands to its range, and sets its output moving towards it.
[[gnu::noinline]] void Transport::drive(Index port, const PortMessage& listed, Slot* values) {
  const Port& owner = program_.ports[port];
  for (const DeviceNumber& number : listed.numbers) {
    Slot* const slots = &state_.data[owner.data + number.inPort];
    Drive response = Drive::load(slots);
    response.follow(clampCommand(program_, number, values), state_.now);
    response.store(slots);
    state_.network.solver.touch();
    tracer_.write(owner.part, [&] { return trace::Drive{port, number.name, response.command, response.target()}; });
  }
}

}  // namespace arche
