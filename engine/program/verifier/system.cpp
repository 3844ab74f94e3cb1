// The tables of one system: its parts, their ports, and the ways between them. Rows that own a stretch of another table
// must own consecutive stretches. That rules out overlaps, and keeps these checks linear in the size of the tables.
#include <string_view>

#include "engine/program/verifier/rules.h"

namespace arche::verifier {
namespace {

// Names are printed by cutting the outer path off the inner one.
bool isPathInside(std::string_view inner, std::string_view outer) {
  return inner.size() > outer.size() && (outer.empty() || (inner.starts_with(outer) && inner[outer.size()] == '.'));
}

void reserve(const Program& program, EngineSlots& engineSlots, Wide first, Wide size) {
  for (auto slot = static_cast<Index>(first); slot < first + size; ++slot) {
    require(program.data[slot] == 0, "the first value of a slot that the engine keeps");
    engineSlots[slot] = true;
  }
}

// Checks the ports from number `next` on, and moves it past them.
void checkPortsOf(const Program& program, Index partIndex, Index& next, EngineSlots& engineSlots) {
  const Part& part = program.parts[partIndex];
  const std::vector<PortDefinition>& definitions = program.components[part.component].ports;
  require(part.firstPort == next && (partIndex > 0 || definitions.empty()), "a part's ports");
  for (Index row = 0; row < definitions.size(); ++row) {
    const PortDefinition& definition = definitions[row];
    for (Index element = 0; element < definition.length; ++element) {
      require(next < program.ports.size(), "a part's ports");
      const Port& port = program.ports[next++];
      require(port.part == partIndex && port.definition == row && port.element == element &&
                  port.data == part.data + definition.data + element * definition.stride && port.period >= 0 &&
                  isPathInside(port.path, part.path),
              "a port");
      for (const auto* list : {&definition.sends, &definition.receives}) {
        for (const PortMessage& listed : *list) {
          reserve(program, engineSlots, port.data + listed.record, PortMessage::kPayload);
        }
      }
    }
  }
}

EngineSlots checkParts(const Program& program, const std::vector<std::vector<Extent>>& machineSlots) {
  require(!program.parts.empty(), "the system's own part");
  EngineSlots engineSlots(program.data.size());
  Wide data = 0;
  Index ports = 0;
  for (Index i = 0; i < program.parts.size(); ++i) {
    const Part& part = program.parts[i];
    require(part.component < program.components.size(), "a part's component");
    require(i == 0 ? part.parent == kNone && part.path.empty()
                   : part.parent < i && isPathInside(part.path, program.parts[part.parent].path),
            "a part's parent");
    require(part.data == data, "a part's data");
    data += program.components[part.component].size;
    require(data <= program.data.size(), "a part's data");
    for (const Extent& extent : machineSlots[part.component]) {
      reserve(program, engineSlots, part.data + extent.first, extent.size);
    }
    checkPortsOf(program, i, ports, engineSlots);
  }
  require(ports == program.ports.size(), "a part's ports");
  return engineSlots;
}

// A route's links must lead one into the next. Checks the hops from number `next` on, and moves it past them.
void checkRoute(const Program& program, const Route& route, Index& next) {
  require(route.firstHop == next && route.hopCount > 0 && route.hopCount <= program.hops.size() - next,
          "a route's hops");
  Index reached = route.from;
  Time transit = 0;
  for (; next < route.firstHop + route.hopCount; ++next) {
    const Index link = program.hops[next];
    require(link < program.links.size() && program.links[link].from == reached, "a route's hops");
    reached = program.links[link].to;
    transit = later(transit, program.links[link].transit);
  }
  require(route.to == reached && route.latency >= transit, "a route's end");
}

void checkRoutes(const Program& program, const EngineSlots& engineSlots) {
  for (const Link& link : program.links) {
    require(link.from < program.ports.size() && link.to < program.ports.size() && link.latency >= 0 &&
                link.jitter >= 0 && link.transit >= 0 && (link.stream != kNone || !link.isRandom()) &&
                (link.stream == kNone || isFreeToWrite(engineSlots, link.stream)) &&
                (link.lastExits == kNone ||
                 (isFreeToWrite(engineSlots, link.lastExits) && isFreeToWrite(engineSlots, link.lastExits + 1))),
            "a link");
  }
  Index routes = 0;
  Index hops = 0;
  for (Index i = 0; i < program.ports.size(); ++i) {
    const Port& port = program.ports[i];
    require(port.firstRoute == routes && port.routeCount <= program.routes.size() - routes, "a port's routes");
    for (; routes < port.firstRoute + port.routeCount; ++routes) {
      require(program.routes[routes].from == i, "a port's routes");
      checkRoute(program, program.routes[routes], hops);
    }
  }
  require(routes == program.routes.size() && hops == program.hops.size(), "a port's routes");
}

}  // namespace

EngineSlots checkSystem(const Program& program, const std::vector<std::vector<Extent>>& machineSlots) {
  EngineSlots engineSlots = checkParts(program, machineSlots);
  checkRoutes(program, engineSlots);
  for (const Delegation& delegation : program.delegations) {
    require(delegation.part < program.parts.size(), "a delegated port");
  }
  for (const Stream& stream : program.streams) require(isFreeToWrite(engineSlots, stream.slot), "a random stream");
  return engineSlots;
}

}  // namespace arche::verifier
