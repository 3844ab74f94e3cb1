// Messages on their way: sending, replying, crossing links and arriving.
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/run/posting.h"
#include "engine/run/run.h"

namespace arche {

void Run::send(Index port, const PortMessage& portMessage, const Slot* payload) {
  if (!portMessage.numbers.empty()) [[unlikely]]
    return transmit(port, portMessage, measure(port, portMessage, payload));
  const PortShortcut& sender = ports_[port];
  if (tracing_ || sender.onlyPeer == kNone) return transmit(port, portMessage, payload);
  const auto sendAlone = [&](Index size) ARCHE_INLINE {
    ++eventsTraced_;
    record(sender, portMessage, payload, size);
    const Time arrival = later(now_, sender.latency);
    post({arrival, Happening::Arrival, sender.onlyPeer, sender.firstRoute, kNone, portMessage.message}, payload, size);
  };
  // With its size known, a payload of one slot needs no loop and no call.
  portMessage.size == 1 ? sendAlone(1) : sendAlone(portMessage.size);
}

[[gnu::noinline]] void Run::transmit(Index port, const PortMessage& portMessage, const Slot* payload) {
  const PortShortcut& sender = ports_[port];
  record(sender, portMessage, payload, portMessage.size);
  if (sender.routeCount == 0 && traces()) traceMessage(TraceKind::Drop, port, kNone, portMessage.message, payload);
  for (Index i = 0; i < sender.routeCount; ++i)
    travel(sender.firstRoute + i, Happening::Arrival, portMessage.message, payload);
}

// `way` says whether the message goes along the route, back along it, or along it from "you".
void Run::travel(Index routeIndex, Happening way, Index message, const Slot* payload) {
  const Route& route = program_->routes[routeIndex];
  const bool back = way == Happening::ReplyArrival;
  const Index to = back ? route.from : route.to;
  Time delay = route.latency;
  const bool arrives = route.hopCount == 0 || crossLinks(route, delay);
  const Time arrival = later(now_, delay);
  if (traces()) {
    const Index from = back ? route.to : route.from;
    traceMessage(arrives ? TraceKind::Send : TraceKind::Drop, way == Happening::Injection ? kNone : from, to, message,
                 payload, arrival);
  }
  if (!arrives) return;
  const Index subject = way == Happening::Injection ? to : routeIndex;
  post({arrival, way, ports_[to].part, subject, kNone, message}, payload, program_->messages[message].size);
}

bool Run::crossLinks(const Route& route, Time& delay) {
  for (Index i = 0; i < route.hopCount; ++i) {
    const Link& link = program_->links[program_->hops[route.firstHop + i]];
    if (link.stream == kNone) continue;
    Slot& stream = data_[link.stream];
    if (link.loss > 0 && random::uniform(stream) < link.loss) return false;
    if (link.jitter > 0) delay = later(delay, random::upTo(stream, link.jitter));
  }
  return true;
}

bool Run::reply(const Caller& caller, Index message, const Slot* payload, std::string& problem) {
  if (!hasMessage(caller)) {
    problem = "there is nothing to reply to: no message triggered this body";
    return false;
  }
  const Index port = caller.activity.port;
  const PortMessage* portMessage = findPortMessage(program_->definitionOf(port).sends, message);
  if (portMessage == nullptr) {
    problem = concat("cannot reply ", program_->messages[message].name, " on ", program_->ports[port].path,
                     "; add it to the port's `sends`");
    return false;
  }
  if (!portMessage->numbers.empty()) payload = measure(port, *portMessage, payload);
  record(ports_[port], *portMessage, payload, program_->messages[message].size);
  const Event trigger = queue_[caller.job];
  if (trigger.what != Happening::Injection) {
    travel(trigger.subject, trigger.what == Happening::Arrival ? Happening::ReplyArrival : Happening::Arrival, message,
           payload);
  } else if (traces()) {
    traceMessage(TraceKind::Drop, port, kNone, message, payload);
  }
  return true;
}

void Run::inject(Index port, Index message, const Slot* payload) {
  const Port& entry = program_->ports[port];
  if (!entry.onlyForwards) {
    if (traces()) traceMessage(TraceKind::Send, kNone, port, message, payload, now_);
    post({now_, Happening::Injection, entry.part, port, kNone, message}, payload, program_->messages[message].size);
  }
  if (!program_->definitionOf(port).isInput) return;
  for (Index i = 0; i < entry.routeCount; ++i) travel(entry.firstRoute + i, Happening::Injection, message, payload);
}

// What happens at the port itself does not wait for the part to be free.
void Run::arrive(Index eventIndex) {
  const Event& event = queue_[eventIndex];
  const Index port = arrivalPort(event);
  const PortMessage* portMessage = findPortMessage(*ports_[port].receives, event.message);
  Slot* payload = heap_.at(event.detail);
  const Index size = program_->messages[event.message].size;
  const bool isStoodIn = activities_[event.part].isStoodIn;
  if (portMessage != nullptr) {
    if (!portMessage->numbers.empty() && !isStoodIn) drive(port, *portMessage, payload);
    record(ports_[port], *portMessage, payload, size);
  }
  if (!isStoodIn) return offerJob(eventIndex);

  if (portMessage != nullptr) plantCommands_.push_back({now_, port, event.message, {payload, payload + size}});
  heap_.release(event.detail, size);
  queue_.release(eventIndex);
}

void Run::traceMessage(TraceKind kind, Index from, Index to, Index message, const Slot* payload, Time arrival) {
  const Index part = ports_[from == kNone ? to : from].part;
  sink_->write({now_, kind, part, from, to, message, arrival, {payload, program_->messages[message].size}, {}});
}

void Run::traceIgnored(const Activity& activity) {
  std::vector<Slot>& values = scratch_.record;
  values.clear();
  appendShownLeaves(activity, values);
  const Index leafCount = sizeOf(values);
  values.insert(values.end(), scratch_.falseGuards.begin(), scratch_.falseGuards.end());
  sink_->write(
      {now_, TraceKind::Ignored, activity.part, activity.port, leafCount, queue_[activity.job].message, 0, values, {}});
}

}  // namespace arche
