// Sending, crossing links and arriving, and what a sensor's or an actuator's port does to a message.
#include "engine/run/transport.h"

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {

void Transport::send(Index port, Index entry, const Slot* values) {
  const Executable::Outlet& outlet = executable_.outlets[executable_.ports[port].firstOutlet + entry];
  if (outlet.route == kNone) [[unlikely]]
    return measureAndTransmit(port, entry, values);
  const std::span payload(values, outlet.size);
  travel(outlet.onlyRoute, outlet.route, Way::Forward, outlet.message, payload);
  recordPassing(outlet.record, payload);
}

[[gnu::noinline, gnu::flatten]] void Transport::measureAndTransmit(Index port, Index entry, const Slot* values) {
  const PortMessage& listed = program_.definitionOf(port).sends[entry];
  transmit(port, listed, listed.numbers.empty() ? values : measure(port, listed, values));
}

void Transport::sendReading(Index port, const PortMessage& listed, const Slot* values) {
  tracer_.write(program_.ports[port].part,
                [&] { return trace::Input{{port, kNone, listed.message, 0, {values, listed.size}}}; });
  transmit(port, listed, values);
}

void Transport::transmit(Index port, const PortMessage& listed, const Slot* values) {
  recordPassing(port, listed, values);
  const Executable::PortRow& sender = executable_.ports[port];
  if (sender.routeCount == 0) dropForWantOfRoute(port, listed, values);
  for (Index route = sender.firstRoute; route < sender.firstRoute + sender.routeCount; ++route) {
    travel(executable_.routes[route], route, Way::Forward, listed.message, {values, listed.size});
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
    travel(executable_.routes[trigger.route], trigger.route, trigger.isReply ? Way::Forward : Way::Back, message,
           {values, listed->size});
  }
  return std::nullopt;
}

void Transport::inject(Index port, Index message, const Slot* values) {
  const Port& entry = program_.ports[port];
  const std::span payload(values, program_.messages[message].size);
  if (!entry.onlyForwards) {
    tracer_.write(entry.part, [&] { return trace::Send{{kNone, port, message, state_.now, payload}}; });
    post(state_.now, entry.part, {port, message}, payload);
  }
  if (!program_.definitionOf(port).isInput) return;
  for (Index route = entry.firstRoute; route < entry.firstRoute + entry.routeCount; ++route) {
    travel(executable_.routes[route], route, Way::FromUser, message, payload);
  }
}

// Takes a message along one route.
void Transport::travel(const Executable::RouteRow& row, Index route, Way way, Index message,
                       std::span<const Slot> values) {
  // Neither is past kNever, so their sum cannot overflow.
  Time arrival = state_.now + row.latency;
  if (arrival > kNever) [[unlikely]]
    arrival = kNever;
  if (row.isRandom) [[unlikely]] {
    const Crossing crossing = crossHops(program_.routes[route]);
    arrival = later(arrival, crossing.jitter);
    if (crossing.isLost) {
      if (tracer_.count()) traceOnRoute(route, way, {.message = message, .arrival = arrival, .payload = values}, true);
      return;
    }
  }
  if (tracer_.count()) [[unlikely]]
    traceOnRoute(route, way, {.message = message, .arrival = arrival, .payload = values}, false);

  // A message from the user has no sender, so no reply can go back.
  const Executable::RouteRow::End& to = row.destination(way == Way::Back);
  post(arrival, to.part, {to.port, message, 0, way == Way::FromUser ? kNone : route, way == Way::Back}, values);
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

// A record belongs to the sender's part, or to the receiver's when the user sent the message.
[[gnu::noinline]] void Transport::traceOnRoute(Index route, Way way, trace::Message record, bool isLost) {
  const Executable::RouteRow& row = executable_.routes[route];
  const Executable::RouteRow::End& from = row.destination(way != Way::Back);
  const Executable::RouteRow::End& to = row.destination(way == Way::Back);
  record.from = way == Way::FromUser ? kNone : from.port;
  record.to = to.port;
  const Index part = way == Way::FromUser ? to.part : from.part;
  isLost ? tracer_.writeCounted(part, trace::Drop{record}) : tracer_.writeCounted(part, trace::Send{record});
}

// Gives the arrival a copy of the payload, and schedules it.
void Transport::post(Time time, Index part, event::Arrival arrival, std::span<const Slot> values) {
  arrival.payload = storage_.storePayload(part, values.data(), sizeOf(values));
  scheduler_.schedule(time, part, arrival);
}

void Transport::dropForWantOfRoute(Index port, const PortMessage& listed, const Slot* values) {
  tracer_.write(program_.ports[port].part,
                [&] { return trace::Drop{{port, kNone, listed.message, 0, {values, listed.size}}}; });
}

void Transport::receive(const event::Arrival& arrival, const PortMessage& listed) {
  Slot* const values = state_.heap.at(arrival.payload);
  if (!listed.numbers.empty()) [[unlikely]]
    drive(arrival.port, listed, values);
  recordPassing(arrival.port, listed, values);
}

[[gnu::noinline]] void Transport::handToPlant(const event::Arrival& arrival, const PortMessage* listed) {
  const Slot* const values = state_.heap.at(arrival.payload);
  const Index size = program_.messages[arrival.message].size;
  if (listed != nullptr) {
    recordPassing(arrival.port, *listed, values);
    state_.plantCommands.push_back({state_.now, arrival.port, arrival.message, {values, values + size}});
  }
  state_.heap.release(arrival.payload, size);
}

// A port keeps the last message of each kind, for plots and test plans to read.
void Transport::recordPassing(Index port, const PortMessage& listed, const Slot* values) {
  recordPassing(executable_.ports[port].data + listed.record, {values, listed.size});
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
    state_.network.solver.touch();
    tracer_.write(owner.part, [&] { return trace::Drive{port, number.name, response.command, response.target()}; });
  }
}

}  // namespace arche
