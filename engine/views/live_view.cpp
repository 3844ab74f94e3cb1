// These are asked for at every frame, so each reads only what is on screen: one machine, one leaf for each part, or
// the latest messages.
#include "engine/views/live_view.h"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/views/numbering.h"
#include "engine/views/wiring.h"

namespace arche {
namespace {

void writeEndpoint(JsonWriter& json, const Program& program, Index port) {
  if (port == kNone) return json.null();
  const DrawnEnd endpoint = endpointOf(program, port);
  json.array(std::array{toView(endpoint.part), endpoint.port});
}

}  // namespace

std::string describeMachine(const Run& run, Index part) {
  const Machine& machine = run.program().componentOf(part).machine;
  JsonWriter json;
  json.beginObject();
  json.key("part").value(toView(part));
  json.key("active").beginArray();
  for (Index state = 1; state < machine.states.size(); ++state) {
    if (run.isIn(part, state)) json.value(toView(state));
  }
  json.endArray();
  json.key("last").array(run.lastTransitions(part));
  json.key("counts").beginArray();
  for (Index transition = 0; transition < machine.transitions.size(); ++transition) {
    json.value(run.firings(part, transition));
  }
  json.endArray();
  json.endObject();
  return json.take();
}

std::string describeOverview(const Run& run) {
  JsonWriter json;
  json.beginArray();
  for (Index part = 1; part < run.program().parts.size(); ++part) {
    const std::vector<Slot> leaves = run.leaves(part);
    json.index(leaves.empty() ? kNone : toView(static_cast<Index>(leaves.front())));
  }
  json.endArray();
  return json.take();
}

Time longestFlight(const Program& program) {
  Time longest = 0;
  for (const Route& route : program.routes) {
    Time flight = route.latency;
    for (Index i = 0; i < route.hopCount; ++i)
      flight = later(flight, program.links[program.hops[route.firstHop + i]].jitter);
    longest = std::max(longest, flight);
  }
  // A frame's `send` is written when the frame starts. Strings of any likely length count as this many bytes.
  constexpr std::int64_t kStringBytes = 1024;
  Time longestFrame = 0;
  for (const Bus& bus : program.platform.buses) {
    for (const FrameFormat& format : bus.frames)
      longestFrame =
          std::max(longestFrame, frameTime(bus, format, format.bytes + (format.hasStrings ? kStringBytes : 0)));
  }
  return later(longest, longestFrame);
}

std::string describeFlights(const Timeline& timeline, Time longest, EventNumber firstFresh, std::size_t most) {
  const Program& program = timeline.program();
  JsonWriter json;
  json.beginArray();
  for (EventNumber number = timeline.eventCount() - 1; number >= timeline.window().first() && most > 0; --number) {
    const TraceEvent& event = timeline.window().at(number);
    const bool isFresh = number >= firstFresh;
    if (!isFresh && event.time <= timeline.now() - longest) break;
    const trace::Message* sent = event.asMessage();
    const bool travels = sent != nullptr && sent->to != kNone;
    if (!travels || (!isFresh && sent->arrival <= timeline.now())) continue;
    --most;
    json.beginObject();
    json.key("index").value(number);
    writeEndpoint(json.key("from"), program, sent->from);
    writeEndpoint(json.key("to"), program, sent->to);
    json.key("msg").value(program.messages[sent->message].name);
    json.key("t").value(timeAsNumber(event.time));
    json.key("arrive").value(timeAsNumber(sent->arrival));
    json.key("lost").value(event.kind() == TraceKind::Drop);
    json.key("fresh").value(isFresh);
    json.endObject();
  }
  json.endArray();
  return json.take();
}

}  // namespace arche
