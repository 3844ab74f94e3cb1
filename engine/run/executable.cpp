// Lays out a Program's ports and routes for the transport.
#include "engine/run/executable.h"

#include <algorithm>
#include <span>

namespace arche {

Executable::Executable(const Program& source) : program(source), interpreter(source) {
  for (Index i = 0; i < program.strings.size(); ++i) strings.try_emplace(program.strings[i], i);
  const auto endAt = [this](Index port) { return RouteRow::End{port, program.ports[port].part}; };
  const auto isRandom = [this](Index link) { return program.links[link].stream != kNone; };
  routes.reserve(program.routes.size());
  for (const Route& route : program.routes) {
    const auto hops = std::span(program.hops).subspan(route.firstHop, route.hopCount);
    routes.push_back(
        {{endAt(route.to), endAt(route.from)}, std::min(route.latency, kNever), std::ranges::any_of(hops, isRandom)});
  }

  ports.reserve(program.ports.size());
  for (Index i = 0; i < program.ports.size(); ++i) {
    const Port& port = program.ports[i];
    const PortDefinition& definition = program.definitionOf(i);
    ports.push_back({port.data, port.firstRoute, port.routeCount, sizeOf(outlets), definition.receives});
    for (const PortMessage& listed : definition.sends) {
      const bool isPlain = port.routeCount == 1 && listed.numbers.empty();
      outlets.push_back(isPlain ? Outlet{routes[port.firstRoute], port.firstRoute, port.data + listed.record,
                                         listed.message, listed.size}
                                : Outlet{});
    }
  }
}

}  // namespace arche
