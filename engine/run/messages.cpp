// Messages on their way: sending, replying, crossing links and arriving.
#include "engine/program/random.h"
#include "engine/program/text.h"
#include "engine/run/run.h"

namespace arche {

void Run::send(Index port, const Carried& carried, const Slot* payload) {
  transmit(port, carried, carried.numbers.empty() ? payload : measure(port, carried, payload));
}

void Run::transmit(Index port, const Carried& carried, const Slot* payload) {
  record(port, carried, payload);
  const Port& sender = program_->ports[port];
  if (sender.routeCount == 0 && tracing_) traceMessage(TraceKind::Drop, port, kNone, carried.message, payload);
  for (Index i = 0; i < sender.routeCount; ++i) {
    travel(sender.firstRoute + i, Happening::Arrival, carried.message, payload);
  }
}

// `way` says whether the message goes along the route, back along it, or along it from "you".
void Run::travel(Index routeIndex, Happening way, Index message, const Slot* payload) {
  const Route& route = program_->routes[routeIndex];
  const bool back = way == Happening::ReplyArrival;
  const Index to = back ? route.from : route.to;
  Time delay = route.latency;
  const bool arrives = route.hopCount == 0 || crossLinks(route, delay);
  const Time arrival = later(now_, delay);
  if (tracing_) {
    const Index from = back ? route.to : route.from;
    traceMessage(arrives ? TraceKind::Send : TraceKind::Drop, way == Happening::Injection ? kNone : from, to, message,
                 payload, arrival);
  }
  if (arrives) post(way, way == Happening::Injection ? to : routeIndex, to, arrival, message, payload);
}

bool Run::crossLinks(const Route& route, Time& delay) {
  for (Index i = 0; i < route.hopCount; ++i) {
    const Link& link = program_->links[program_->hops[route.firstHop + i]];
    Slot& stream = data_[link.stream];
    if (link.loss > 0 && random::uniform(stream) < link.loss) return false;
    if (link.jitter > 0) delay = later(delay, random::upTo(stream, link.jitter));
  }
  return true;
}

void Run::post(Happening way, Index subject, Index to, Time arrival, Index message, const Slot* payload) {
  const Index part = program_->ports[to].part;
  const Index size = program_->messages[message].size;
  const Index block = allocate(part, size);
  copySlots(heap_.at(block), payload, size);
  schedule({arrival, way, part, subject, block, message});
}

bool Run::reply(const Caller& caller, Index message, const Slot* payload, std::string& problem) {
  if (caller.job == kNone || !queue_[caller.job].isMessage()) {
    problem = "there is nothing to reply to: no message triggered this body";
    return false;
  }
  const Index port = caller.activity.port;
  const Carried* carried = findCarried(program_->definitionOf(port).sends, message);
  if (carried == nullptr) {
    problem = concat("cannot reply ", program_->messages[message].name, " on ", program_->ports[port].path,
                     "; add it to the port's `sends`");
    return false;
  }
  if (!carried->numbers.empty()) payload = measure(port, *carried, payload);
  record(port, *carried, payload);
  const Event trigger = queue_[caller.job];
  if (trigger.what != Happening::Injection) {
    travel(trigger.subject, trigger.what == Happening::Arrival ? Happening::ReplyArrival : Happening::Arrival, message,
           payload);
  } else if (tracing_) {
    traceMessage(TraceKind::Drop, port, kNone, message, payload);
  }
  return true;
}

void Run::inject(Index port, Index message, const Slot* payload) {
  const Port& entry = program_->ports[port];
  if (!entry.onlyForwards) {
    if (tracing_) traceMessage(TraceKind::Send, kNone, port, message, payload, now_);
    post(Happening::Injection, port, port, now_, message, payload);
  }
  if (!program_->definitionOf(port).isInput) return;
  for (Index i = 0; i < entry.routeCount; ++i) travel(entry.firstRoute + i, Happening::Injection, message, payload);
}

Index Run::arrivalPort(const Event& event) const {
  if (event.what == Happening::Injection) return event.subject;
  const Route& route = program_->routes[event.subject];
  return event.what == Happening::Arrival ? route.to : route.from;
}

// What happens at the port itself does not wait for the part to be free.
void Run::arrive(Index eventIndex) {
  const Event& event = queue_[eventIndex];
  const Index port = arrivalPort(event);
  const Carried* carried = findCarried(program_->definitionOf(port).receives, event.message);
  Slot* payload = heap_.at(event.detail);
  const bool isStoodIn = activities_[event.part].isStoodIn;
  if (carried != nullptr) {
    if (!carried->numbers.empty() && !isStoodIn) drive(port, *carried, payload);
    record(port, *carried, payload);
  }
  if (!isStoodIn) return offerJob(eventIndex);

  const Index size = program_->messages[event.message].size;
  if (carried != nullptr) plantCommands_.push_back({now_, port, event.message, {payload, payload + size}});
  heap_.release(event.detail, size);
  queue_.release(eventIndex);
}

void Run::record(Index port, const Carried& carried, const Slot* payload) {
  Slot* slots = &data_[program_->ports[port].data + carried.record];
  ++slots[Carried::kCount];
  slots[Carried::kStamp] = ++passings_;
  copySlots(slots + Carried::kPayload, payload, program_->messages[carried.message].size);
}

void Run::traceMessage(TraceKind kind, Index from, Index to, Index message, const Slot* payload, Time arrival) {
  const Index part = program_->ports[from == kNone ? to : from].part;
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
