// Matching messages to waits. A `call` gives its request a ticket, which `reply` copies. The ticket also says which
// reply is wanted, so that a late one is known when its wait is long gone.
#include "engine/run/waits.h"

#include <algorithm>

#include "engine/vm/slots.h"

namespace arche {

Wait& Waits::listen(const PartState& part, const Waiter& waiter, const Awaitable& awaited, Slot element, Slot number) {
  std::vector<Wait>& waits = state_.pendingOf(part).waits;
  const Index arm = number != 0 && !waits.empty() && waits.back().number == number ? waits.back().arm + 1 : 0;
  Wait& wait = waits.emplace_back();
  wait.number = arm > 0 ? number : ++state_.pending.lastWait;
  wait.waiter = waiter;
  wait.kind = awaited.kind;
  wait.arm = arm;
  wait.member = awaited.member;
  wait.message = awaited.message;
  if (awaited.kind > Awaitable::Kind::Reply) return wait;

  const PortDefinition& port = part.component->ports[awaited.member];
  const bool isOne = static_cast<std::uint64_t>(element) < port.length;
  wait.firstPort = program_.parts[part.index].firstPort + port.firstPort + (isOne ? static_cast<Index>(element) : 0);
  wait.endPort = wait.firstPort + (isOne ? 1 : port.length);
  if (awaited.kind == Awaitable::Kind::Reply) {
    const Index choices = sizeOf(port.receives) + 1;
    const auto wanted = std::ranges::find(port.receives, awaited.message, &PortMessage::message);
    const auto serial = static_cast<Index>(wait.number % (event::Arrival::kTickets / choices - 1)) + 1;
    wait.ticket = serial * choices + static_cast<Index>(wanted - port.receives.begin());
  }
  return wait;
}

bool Waits::expects(Index port, Index ticket, Index message) const {
  const std::vector<PortMessage>& receives = program_.definitionOf(port).receives;
  const Index wanted = ticket % (sizeOf(receives) + 1);
  return wanted < receives.size() ? receives[wanted].message == message : findPortMessage(receives, message) != nullptr;
}

bool Waits::isCalledFor(const event::Arrival& reply) const {
  return reply.isReply && reply.ticket != 0 &&
         expects(reply.port, reply.ticket, executable_.inlets[reply.inlet].message);
}

bool Waits::answersCall(const event::Arrival& request, Index message) const {
  return !request.isReply && request.ticket != 0 &&
         expects(program_.routes[request.route].from, request.ticket, message);
}

bool Waits::matches(const Wait& wait, const Event& event) const {
  const auto* arrival = event.as<event::Arrival>();
  if (arrival == nullptr || wait.status != Wait::Status::Open) return false;
  if (arrival->port < wait.firstPort || arrival->port >= wait.endPort) return false;
  if (isCalledFor(*arrival)) return wait.ticket == arrival->ticket;
  const Inlet& inlet = executable_.inlets[arrival->inlet];
  return wait.kind == Awaitable::Kind::Message && inlet.listed != nullptr &&
         (wait.message == kNone || wait.message == inlet.message);
}

// The other arms go, so that they take nothing more.
Wait& Waits::settle(const PartState& part, std::size_t position, Index event) {
  std::vector<Wait>& waits = state_.pendingOf(part).waits;
  Wait settled = waits[position];
  settled.status = Wait::Status::Settled;
  settled.event = event;
  if (!settled.repeats) std::erase_if(waits, [&](const Wait& wait) { return wait.number == settled.number; });
  return waits.emplace_back(settled);
}

const Wait* Waits::offer(const PartState& part, Index event) {
  const std::vector<Wait>& waits = state_.pendingOf(part).waits;
  for (std::size_t i = 0; i < waits.size(); ++i) {
    if (matches(waits[i], state_.events[event])) return &settle(part, i, event);
  }
  return nullptr;
}

// Deferred messages came before those in the mailbox.
bool Waits::takeQueued(PartState& part, Slot number) {
  const std::vector<Wait>& waits = state_.pendingOf(part).waits;
  std::size_t position = 0;
  const auto isWanted = [&](const Event& event) {
    for (position = 0; position < waits.size(); ++position) {
      if (waits[position].number == number && matches(waits[position], event)) return true;
    }
    return false;
  };
  const auto isWantedKind = [&](Index message) {
    return std::ranges::any_of(waits, [&](const Wait& wait) {
      return wait.number == number && (wait.message == message || wait.message == kNone);
    });
  };
  Index event = deferrals_.takeOldest(part, isWantedKind, isWanted);
  if (event == kNone) {
    event = part.mailbox.take(state_.events, isWanted);
    if (event == kNone) return false;
    if (part.takesTime) processors_.withdrawWaiter(part, event);
  }
  if (scheduler_.steps() != nullptr) scheduler_.steps()->taken(event);
  isWanted(state_.events[event]);
  settle(part, position, event);
  return true;
}

Wait* Waits::find(const PartState& part, Slot number) {
  Wait* first = nullptr;
  for (Wait& wait : state_.pendingOf(part).waits) {
    if (wait.number != number) continue;
    if (wait.status != Wait::Status::Open) return &wait;
    if (first == nullptr) first = &wait;
  }
  return first;
}

std::optional<Time> Waits::await(PartState& part, Slot number, Time patience) {
  Wait* wait = find(part, number);
  if (wait == nullptr) return std::nullopt;
  if (wait->kind == Awaitable::Kind::Condition) {
    wait->status = Wait::Status::Open;
    wait->isTold = false;
  } else if (wait->kind == Awaitable::Kind::Lock) {
    passLocksOn(part);
  } else if (wait->kind == Awaitable::Kind::Message) {
    const bool repeats = wait->repeats;
    while (takeQueued(part, number)) {
      if (!repeats) break;
    }
    wait = find(part, number);
  }
  if (wait->status != Wait::Status::Open) return std::nullopt;
  wait->deadline = std::min(wait->deadline, later(state_.now, patience));
  return wait->deadline == kNever ? kNever : std::max<Time>(wait->deadline - state_.now, 0);
}

void Waits::remove(const PartState& part, std::size_t position) {
  std::vector<Wait>& waits = state_.pendingOf(part).waits;
  if (waits[position].event != kNone) releaseEvent(executable_, state_, waits[position].event);
  waits.erase(waits.begin() + static_cast<std::ptrdiff_t>(position));
}

std::optional<std::string> Waits::take(PartState& part, Slot number, std::span<Slot> result) {
  Pending& pending = state_.pendingOf(part);
  ++state_.pending.endedWaits;
  Wait* const wait = find(part, number);
  result[0] = wait == nullptr || wait->status == Wait::Status::Open ? Slot{-1} : wait->arm;
  if (wait == nullptr) return std::nullopt;
  if (wait->status == Wait::Status::Deadlocked) return describeDeadlock(part, *wait);
  if (wait->holdsLock()) {
    wait->status = Wait::Status::Held;
    return std::nullopt;
  }
  if (wait->event == kNone) {
    drop(part, [number](const Wait& arm) { return arm.number == number; });
    return std::nullopt;
  }

  const event::Arrival& arrival = *state_.events[wait->event].as<event::Arrival>();
  if (wait->kind == Awaitable::Kind::Reply) result[0] = executable_.inlets[arrival.inlet].message;
  const Index size = std::min(executable_.inlets[arrival.inlet].size, sizeOf(result) - 1);
  copySlots(result.data() + 1, state_.heap.at(arrival.payload), size);
  if (wait->kind == Awaitable::Kind::Message) {
    Pending::Taken& taken = pending.takenBy(wait->waiter.task);
    taken.arrival = arrival;
    if (program_.definitionOf(arrival.port).isArray) taken.element = program_.ports[arrival.port].element;
  }
  remove(part, static_cast<std::size_t>(wait - pending.waits.data()));
  return std::nullopt;
}

bool Waits::settleConditions(const PartState& part) {
  bool hasAny = false;
  for (Wait& wait : state_.pendingOf(part).waits) {
    if (!isTested(part, wait)) continue;
    wait.status = Wait::Status::Settled;
    hasAny = true;
  }
  return hasAny;
}

}  // namespace arche
