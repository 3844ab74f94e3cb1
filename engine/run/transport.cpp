// Sending, crossing links and arriving, and what a sensor's or an actuator's port does to a message.
#include "engine/run/transport.h"

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {

void Transport::send(Index outlet, const Slot* values) {
  const Outlet& row = executable_.outlets[outlet];
  if (!row.hasKnownDestination()) [[unlikely]]
    return send(executable_.senders[outlet].port, *executable_.senders[outlet].listed, values);
  const std::span payload(values, row.size);
  recordPassing(row.record, payload);
  post(row.destination, Way::Forward, later(state_.now, row.destination.latency), payload);
}

[[gnu::noinline, gnu::flatten]] void Transport::send(Index port, const PortMessage& listed, const Slot* values) {
  transmit(port, listed, listed.numbers.empty() ? values : measure(port, listed, values));
}

void Transport::sendReading(Index port, const PortMessage& listed, const Slot* values) {
  tracer_.write(program_.ports[port].part,
                [&] { return trace::Input{{port, kNone, listed.message, 0, {values, listed.size}}}; });
  transmit(port, listed, values);
}

void Transport::transmit(Index port, const PortMessage& listed, const Slot* values) {
  recordPassing(port, listed, values);
  const Port& sender = program_.ports[port];
  if (sender.routeCount == 0) dropForWantOfRoute(port, listed, values);
  for (Index route = sender.firstRoute; route < sender.firstRoute + sender.routeCount; ++route) {
    travel(route, Way::Forward, listed.message, {values, listed.size});
  }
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
  if (trigger.route == kNone) {
    dropForWantOfRoute(trigger.port, *listed, values);
  } else {
    travel(trigger.route, trigger.isReply ? Way::Forward : Way::Back, message, {values, listed->size});
  }
  return std::nullopt;
}

void Transport::inject(Index port, Index message, const Slot* values) {
  const Port& entry = program_.ports[port];
  const std::span payload(values, program_.messages[message].size);
  if (!entry.onlyForwards) {
    post({0, entry.part, port, executable_.inletOf(port, message)}, Way::FromUser, state_.now, payload);
  }
  if (!program_.definitionOf(port).isInput) return;
  for (Index route = entry.firstRoute; route < entry.firstRoute + entry.routeCount; ++route) {
    travel(route, Way::FromUser, message, payload);
  }
}

// Takes a message along one route.
void Transport::travel(Index route, Way way, Index message, std::span<const Slot> values) {
  const Destination to = executable_.destinationOf(route, message, way == Way::Back);
  const Crossing crossing = executable_.isRandom(route) ? crossHops(program_.routes[route]) : Crossing{};
  const Time arrival = later(later(state_.now, to.latency), crossing.jitter);
  if (!crossing.isLost) return post(to, way, arrival, values);
  if (tracer_.count()) traceOnRoute(to, way, arrival, values, true);
}

// Each hop in turn may lose the message, or delay it further. A reply draws in the same order.
[[gnu::noinline]] Transport::Crossing Transport::crossHops(const Route& route) {
  Crossing crossing;
  for (const Index hop : std::span(program_.hops).subspan(route.firstHop, route.hopCount)) {
    const Link& link = program_.links[hop];
    crossing.isLost = link.loss > 0 && random::uniform(state_.data[link.stream]) < link.loss;
    if (crossing.isLost) break;
    if (link.jitter > 0) crossing.jitter = later(crossing.jitter, random::upTo(state_.data[link.stream], link.jitter));
  }
  return crossing;
}

// Traces the message, and schedules its arrival with a copy of the payload.
void Transport::post(const Destination& to, Way way, Time arrival, std::span<const Slot> values) {
  if (tracer_.count()) [[unlikely]]
    traceOnRoute(to, way, arrival, values, false);
  const Index payload = storage_.storePayload(to.part, values.data(), sizeOf(values));
  // A message from the user has no sender, so no reply can go back.
  const Index route = way == Way::FromUser ? kNone : to.route;
  scheduler_.schedule(arrival, to.part, event::Arrival{to.port, to.inlet, payload, route, way == Way::Back});
}

// A record belongs to the sender's part, or to the receiver's when the user sent the message.
[[gnu::noinline]] void Transport::traceOnRoute(const Destination& to, Way way, Time arrival,
                                               std::span<const Slot> values, bool isLost) {
  trace::Message record{kNone, to.port, executable_.inlets[to.inlet].message, arrival, values};
  if (way != Way::FromUser)
    record.from = way == Way::Back ? program_.routes[to.route].to : program_.routes[to.route].from;
  const Index part = way == Way::FromUser ? to.part : program_.ports[record.from].part;
  isLost ? tracer_.writeCounted(part, trace::Drop{record}) : tracer_.writeCounted(part, trace::Send{record});
}

void Transport::dropForWantOfRoute(Index port, const PortMessage& listed, const Slot* values) {
  tracer_.write(program_.ports[port].part,
                [&] { return trace::Drop{{port, kNone, listed.message, 0, {values, listed.size}}}; });
}

void Transport::receive(const PartState& part, const event::Arrival& arrival, const Inlet& inlet) {
  if (inlet.listed == nullptr) [[unlikely]]
    return;
  Slot* const values = state_.heap.at(arrival.payload);
  if (inlet.drives) [[unlikely]]
    drive(arrival.port, *inlet.listed, values);
  recordPassing(part.data + inlet.record, {values, inlet.size});
}

[[gnu::noinline]] void Transport::handToPlant(const PartState& part, const event::Arrival& arrival,
                                              const Inlet& inlet) {
  const Slot* const values = state_.heap.at(arrival.payload);
  if (inlet.listed != nullptr) {
    recordPassing(part.data + inlet.record, {values, inlet.size});
    state_.plantCommands.push_back({state_.now, arrival.port, inlet.message, {values, values + inlet.size}});
  }
  state_.heap.release(arrival.payload, inlet.size);
}

// A port keeps the last message of each kind, for plots and test plans to read.
void Transport::recordPassing(Index port, const PortMessage& listed, const Slot* values) {
  recordPassing(program_.ports[port].data + listed.record, {values, listed.size});
}

void Transport::recordPassing(Index at, std::span<const Slot> values) {
  Slot* const record = &state_.data[at];
  ++record[PortMessage::kCount];
  record[PortMessage::kStamp] = ++state_.counts.passings;
  copySlots(record + PortMessage::kPayload, values.data(), sizeOf(values));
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
    state_.network.solver.touch(owner.part);
    tracer_.write(owner.part, [&] { return trace::Drive{port, number.name, response.command, response.target()}; });
  }
}

}  // namespace arche
