// Sending, crossing links and arriving, and what a sensor's or an actuator's port does to a message.
#include "engine/run/transport.h"

#include <algorithm>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/run/inlining.h"
#include "engine/run/platform/link_faults.h"
#include "engine/run/platform/measuring.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {
namespace {

[[gnu::noinline]] std::string whyNoReply(const Program& program, Index port, Index message) {
  return concat("cannot reply ", program.messages[message].name, " on ", program.ports[port].path,
                "; add it to the port's `sends`");
}

}  // namespace

ARCHE_FLATTEN_AGAIN void Transport::send(Index outlet, const Slot* values) {
  const Outlet& row = outlets_[outlet];
  if (!row.hasKnownDestination())
    return send(executable_.senders[outlet].port, *executable_.senders[outlet].listed, values);
  const std::span payload(values, row.size);
  recordPassing(row.record, payload);
  post(row.destination, Way::Forward, later(state_.now, row.destination.latency), payload);
}

[[gnu::noinline, gnu::flatten]] void Transport::send(Index port, const PortMessage& listed, const Slot* values,
                                                     Index ticket) {
  transmit(port, listed, withStuckFields(port, listed, listed.numbers.empty() ? values : measure(port, listed, values)),
           ticket);
}

void Transport::sendReading(Index port, const PortMessage& listed, const Slot* values) {
  if (state_.parts[program_.ports[port].part].health != Health::Up) return;
  values = withStuckFields(port, listed, values);
  tracer_.write(program_.ports[port].part,
                [&] { return trace::Input{{port, kNone, listed.message, 0, {values, listed.size}}}; });
  transmit(port, listed, values);
}

void Transport::transmit(Index port, const PortMessage& listed, const Slot* values, Index ticket) {
  recordPassing(port, listed, values);
  const Port& sender = program_.ports[port];
  if (sender.routeCount == 0) dropForWantOfRoute(port, listed, values);
  channels_.clear();
  for (Index route = sender.firstRoute; route < sender.firstRoute + sender.routeCount; ++route) {
    const Index channel = channelOf(route, Way::Forward);
    if (channel == kNone) {
      travel({route, Way::Forward, listed.message, {values, listed.size}, nullptr, ticket});
    } else if (std::ranges::find(channels_, channel) == channels_.end()) {
      // One frame serves all the routes on a bus.
      buses_.queue(channels_.emplace_back(channel), {.port = port, .ticket = ticket}, listed.message,
                   {values, listed.size});
    }
  }
}

Index Transport::channelOf(Index route, Way way) const {
  const Carriage carriage = program_.platform.carriageOf(route);
  return way == Way::Back ? carriage.back : carriage.forward;
}

template <typename Visit>
void Transport::forEachJourney(const TakenFrame& taken, Visit visit) const {
  const Frame& frame = taken.frame;
  if (frame.route != kNone)
    return visit(Journey{frame.route, frame.goesBack ? Way::Back : Way::Forward, taken.message, taken.payload, &taken,
                         frame.ticket});
  const Port& sender = program_.ports[frame.port];
  for (Index route = sender.firstRoute; route < sender.firstRoute + sender.routeCount; ++route) {
    if (channelOf(route, Way::Forward) == taken.channel)
      visit(Journey{route, Way::Forward, taken.message, taken.payload, &taken, frame.ticket});
  }
}

// A frame is never interrupted, so its arrivals are known as it starts.
[[gnu::noinline]] void Transport::startFrames() {
  for (const Index channel : state_.platform.channelsToChoose) {
    if (const std::optional<TakenFrame> taken = buses_.startNext(channel))
      forEachJourney(*taken, [this](const Journey& journey) { travel(journey); });
  }
  state_.platform.channelsToChoose.clear();
}

void Transport::loseQueuedFrames(std::span<const PartRange> senders) {
  buses_.withdraw(senders, [this](const TakenFrame& taken) {
    forEachJourney(taken, [this](const Journey& journey) {
      traceDrop(executable_.destinationOf(journey.route, journey.message, journey.way == Way::Back), journey.way,
                state_.now, journey.values, trace::DropCause::SenderCrash);
    });
  });
}

std::optional<std::string> Transport::reply(event::Arrival trigger, Index message, const Slot* values) {
  const PortMessage* listed = findPortMessage(program_.definitionOf(trigger.port).sends, message);
  if (listed == nullptr) [[unlikely]]
    return whyNoReply(program_, trigger.port, message);
  if (!listed->numbers.empty()) values = measure(trigger.port, *listed, values);
  values = withStuckFields(trigger.port, *listed, values);
  recordPassing(trigger.port, *listed, values);
  const Way way = trigger.isReply ? Way::Forward : Way::Back;
  const Index ticket = trigger.isReply ? 0 : Index{trigger.ticket};
  if (trigger.route == kNone) {
    dropForWantOfRoute(trigger.port, *listed, values);
  } else if (const Index channel = channelOf(trigger.route, way); channel != kNone) {
    buses_.queue(channel,
                 {.port = trigger.port, .route = trigger.route, .goesBack = way == Way::Back, .ticket = ticket},
                 message, {values, listed->size});
  } else {
    travel({trigger.route, way, message, {values, listed->size}, nullptr, ticket});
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
    travel({route, Way::FromUser, message, payload});
  }
}

// Takes a message along one route. On a bus, its latency counts from the frame's end.
void Transport::travel(const Journey& journey) {
  const Destination to = executable_.destinationOf(journey.route, journey.message, journey.way == Way::Back);
  const Time arrival = later(journey.frame == nullptr ? state_.now : journey.frame->end, to.latency);
  if (!executable_.isRandom(journey.route))
    return post(to, journey.way, arrival, journey.values, journey.frame, journey.ticket);
  const Route& route = program_.routes[journey.route];
  crossHops(journey, to, std::span(program_.hops).subspan(route.firstHop, route.hopCount), arrival);
}

LinkOutcome Transport::cross(Index link) {
  const Link& row = program_.links[link];
  LinkOutcome crossing;
  if (!row.isRandom()) return crossing;
  Slot& stream = state_.data[row.stream];
  const auto happens = [&](double chance) { return chance > 0 && random::uniform(stream) < chance; };
  if (state_.chance) {
    crossing = state_.chance->crossing(link, ++stream);
  } else {
    crossing.copies = happens(row.loss) ? 0 : (happens(row.duplicate) ? 2 : 1);
    for (int copy = 0; copy < crossing.copies && row.jitter > 0; ++copy)
      crossing.jitter[copy] = random::upTo(stream, row.jitter);
  }
  if (tracer_.steps() != nullptr) tracer_.steps()->crossed(link, crossing);
  return crossing;
}

// Each hop in turn may lose the message, delay it further or double it. A reply draws in the same order.
[[gnu::noinline]] void Transport::crossHops(const Journey& journey, const Destination& to, std::span<const Index> hops,
                                            Time arrival) {
  if (hops.empty()) return post(to, journey.way, arrival, journey.values, journey.frame, journey.ticket);
  const Link& link = program_.links[hops.front()];
  const std::span<const Index> rest = hops.subspan(1);
  const LinkOutcome crossing = cross(hops.front());
  if (crossing.copies == 0) {
    // A chain of doubling links must meet the limit of an instant, even if all its copies are lost.
    if (hops.size() < program_.routes[journey.route].hopCount) scheduler_.countStep(to.part);
    return traceDrop(to, journey.way, arrival, journey.values, trace::DropCause::None);
  }
  for (int copy = 0; copy < crossing.copies; ++copy) {
    Time delayed = later(arrival, crossing.jitter[copy]);
    if (link.lastExits != kNone) {
      // Routes that share the link may differ after it, so the order is kept at its own end.
      Time beyond = 0;
      for (const Index hop : rest) beyond = later(beyond, program_.links[hop].transit);
      Slot& lastExit = state_.data[link.lastExits + (journey.way == Way::Back ? 1 : 0)];
      lastExit = std::clamp<Time>(lastExit, delayed - beyond, kNever);
      delayed = later(lastExit, beyond);
    }
    crossHops(journey, to, rest, delayed);
  }
}

// Traces the message, and schedules its arrival with a copy of the payload.
void Transport::post(const Destination& to, Way way, Time arrival, std::span<const Slot> values,
                     const TakenFrame* frame, Index ticket) {
  if (tracer_.count()) [[unlikely]]
    traceSend(to, way, arrival, values, frame);
  const Index payload = storage_.storePayload(to.part, values.data(), sizeOf(values));
  // A message from the user has no sender, so no reply can go back.
  const Index route = way == Way::FromUser ? kNone : to.route;
  scheduler_.schedule(arrival, to.part,
                      event::Arrival{to.port, to.inlet, payload, route, way == Way::Back, false, ticket});
}

// A record belongs to the sender's part, or to the receiver's when the user sent the message.
std::pair<Index, trace::Message> Transport::recordOf(const Destination& to, Way way, Time arrival,
                                                     std::span<const Slot> values) const {
  trace::Message record{kNone, to.port, executable_.inlets[to.inlet].message, arrival, values};
  if (way == Way::FromUser) return {to.part, record};
  record.from = way == Way::Back ? program_.routes[to.route].to : program_.routes[to.route].from;
  return {program_.ports[record.from].part, record};
}

[[gnu::noinline]] void Transport::traceSend(const Destination& to, Way way, Time arrival, std::span<const Slot> values,
                                            const TakenFrame* frame) {
  const auto [part, record] = recordOf(to, way, arrival, values);
  if (frame == nullptr) return tracer_.writeCounted(part, trace::Send{record});
  tracer_.writeCounted(part, trace::Send{record, program_.platform.channels[frame->channel].bus, frame->frame.queued});
}

[[gnu::noinline]] void Transport::traceDrop(const Destination& to, Way way, Time arrival, std::span<const Slot> values,
                                            trace::DropCause cause) {
  if (!tracer_.count()) return;
  const auto [part, record] = recordOf(to, way, arrival, values);
  tracer_.writeCounted(part, trace::Drop{record, cause});
}

bool Transport::dropAtFault(const PartState& part, const event::Arrival& arrival, const Inlet& inlet) {
  using trace::DropCause;
  const bool hasRoute = arrival.route != kNone;
  DropCause cause =
      hasRoute && !arrival.wasHeld ? findSeverance(program_, state_.platform.faults, arrival.route) : DropCause::None;
  if (cause == DropCause::None && part.health == Health::Crashed) cause = DropCause::Crash;
  if (cause == DropCause::None) return false;
  const Way way = arrival.isReply ? Way::Back : Way::Forward;
  traceDrop({0, part.index, arrival.port, arrival.inlet, arrival.route}, hasRoute ? way : Way::FromUser, state_.now,
            {state_.heap.at(arrival.payload), inlet.size}, cause);
  state_.heap.release(arrival.payload, inlet.size);
  return true;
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

const Slot* Transport::withStuckFields(Index port, const PortMessage& listed, const Slot* values) {
  FaultState& faults = state_.platform.faults;
  if (faults.stuck.empty()) [[likely]]
    return values;
  if (values != measured_.data()) measured_.assign(values, values + listed.size);
  holdStuckFields(program_, faults, port, listed, measured_.data());
  return measured_.data();
}

[[gnu::noinline]] void Transport::drive(Index port, const PortMessage& listed, Slot* values) {
  for (const DeviceNumber& number : listed.numbers) drive(port, number, values);
}

// Clamps one of an actuator's commands to its range, and sets its output moving towards it.
void Transport::drive(Index port, const DeviceNumber& number, Slot* values) {
  const Port& owner = program_.ports[port];
  Slot* const slots = &state_.data[owner.data + number.inPort];
  Drive response = Drive::load(slots);
  response.follow(clampCommand(program_, number, values), state_.now);
  response.store(slots);
  state_.network.solver.touch(owner.part);
  tracer_.write(owner.part, [&] { return trace::Drive{port, number.name, response.command, response.target()}; });
}

// The field changes in the port's record of the last message that had it, which then serves as the payload.
void Transport::command(Index port, const Probe& field, Slot value) {
  const Reading last = readField(state_, field);
  const auto at = static_cast<Index>(last.slots - state_.data.data());
  const Slot converted = convertedField(program_, value, field.type, last.type);
  for (const PortMessage& listed : program_.definitionOf(port).receives) {
    const Index start = program_.ports[port].data + listed.record + PortMessage::kPayload;
    if (at - start >= listed.size || std::exchange(state_.data[at], converted) == converted) continue;
    Slot* const values = &state_.data[start];
    if (state_.parts[field.part].isStoodIn)
      return state_.plantCommands.push_back({state_.now, port, listed.message, {values, values + listed.size}});
    for (const DeviceNumber& number : listed.numbers) {
      if (number.inPayload == at - start) drive(port, number, values);
    }
  }
}

}  // namespace arche
