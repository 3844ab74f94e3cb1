// Ports are drawn by path, since delegations and physical joins are stored as names. A wire ends at the outermost port
// that stands for its own, below the part that holds both its ends.
#include "engine/views/wiring.h"

#include <utility>

#include "engine/base/text.h"

namespace arche {
namespace {

std::string describeLink(const Program& program, const Link& link, Index bus) {
  std::vector<std::string> facts;
  if (bus != kNone) facts.push_back("on the bus " + program.platform.buses[bus].name);
  if (link.latency > 0) facts.push_back("latency " + durationText(link.latency));
  if (link.jitter > 0) facts.push_back("jitter " + durationText(link.jitter));
  if (link.loss > 0) facts.push_back(concat("loss ", link.loss));
  if (link.duplicate > 0) facts.push_back(concat("duplicate ", link.duplicate));
  if (link.lastExits != kNone) facts.emplace_back("ordered");
  return listed(facts);
}

// Parents stand before their children, so the later of two parts is never around the earlier.
Index partAround(const Program& program, Index a, Index b) {
  if (a == b) return program.parts[a].parent;
  while (a != b) {
    Index& inner = a > b ? a : b;
    inner = program.parts[inner].parent;
  }
  return a;
}

// Ports join when their connectors have the same members, so those name the domain.
std::string domainOf(const Component& component, const std::string& port) {
  const std::string prefix = port + '.';
  std::string members;
  for (const Variable& variable : component.variables) {
    if (variable.name.starts_with(prefix))
      append(members, members.empty() ? "" : ", ", variable.name.substr(prefix.size()));
  }
  return members;
}

}  // namespace

DrawnEnd endpointOf(const Program& program, Index port) {
  const Index part = program.ports[port].part;
  return {part, port - program.parts[part].firstPort};
}

std::vector<Index> busesOfLinks(const Program& program) {
  const Platform& platform = program.platform;
  std::vector<Index> buses(program.links.size(), kNone);
  for (Index route = 0; route < platform.carriages.size(); ++route) {
    const Index channel = platform.carriages[route].forward;
    const Route& way = program.routes[route];
    for (Index hop = 0; channel != kNone && hop < way.hopCount; ++hop)
      buses[program.hops[way.firstHop + hop]] = platform.channels[channel].bus;
  }
  return buses;
}

Wiring::Wiring(const Program& program) : program_(program), ports_(program.parts.size()) {
  addOwnPorts();
  // From the inside out, since a delegated port may stand for another.
  std::vector<std::vector<const Delegation*>> ofPart(program.parts.size());
  for (const Delegation& delegation : program.delegations) ofPart[delegation.part].push_back(&delegation);
  for (Index part = sizeOf(program.parts) - 1; part > 0; --part) {
    for (const Delegation* delegation : ofPart[part]) addDelegation(*delegation);
  }
  const std::vector<Index> buses = busesOfLinks(program);
  for (Index i = 0; i < program.links.size(); ++i) {
    const Link& link = program.links[i];
    connect("link", program.ports[link.from].path, program.ports[link.to].path, describeLink(program, link, buses[i]),
            i);
  }
  for (const Connection& joined : program.network.connections) {
    connect(joined.isSignal ? "signal" : "join", joinPath(program.parts[joined.fromPart].path, joined.fromPort),
            joinPath(program.parts[joined.toPart].path, joined.toPort));
  }
}

void Wiring::addPort(Index part, DrawnPort port) {
  const DrawnEnd endpoint{part, sizeOf(ports_[part])};
  const std::string path = joinPath(program_.parts[part].path, port.name);
  if (!byPath_.emplace(path, endpoint).second) return;
  ports_[part].push_back(std::move(port));
}

void Wiring::addOwnPorts() {
  for (Index port = 0; port < program_.ports.size(); ++port) {
    const Port& own = program_.ports[port];
    const std::string name = own.path.substr(own.path.rfind('.') + 1);
    addPort(own.part, {name, "data", program_.definitionOf(port).isInput ? "in" : "out", port, {}});
  }
  for (Index part = 1; part < program_.parts.size(); ++part) {
    for (const Variable& variable : program_.componentOf(part).variables) {
      if (variable.kind == VariableKind::InSignal) addPort(part, {variable.name, "signal", "in", kNone, {}});
      if (variable.kind == VariableKind::OutSignal) addPort(part, {variable.name, "signal", "out", kNone, {}});
      if (variable.kind != VariableKind::Potential) continue;
      const std::string name = variable.name.substr(0, variable.name.find('.'));
      addPort(part, {name, "physical", "none", kNone, {}, domainOf(program_.componentOf(part), name)});
    }
  }
}

void Wiring::addDelegation(const Delegation& delegation) {
  const auto add = [&](const std::string& element) {
    const auto found = byPath_.find(delegation.target + element);
    // The verifier does not follow names, so a damaged Program may name a port that is not inside, or one name twice.
    if (found == byPath_.end() || found->second.part <= delegation.part) return false;
    if (byPath_.contains(joinPath(program_.parts[delegation.part].path, delegation.name + element))) return false;

    // The part gets a copy of the inner port, with a wire between the two that points the way that messages go.
    DrawnPort port = ports_[found->second.part][found->second.port];
    const DrawnEnd inner = outermost(found->second, delegation.part);
    const DrawnEnd outer{delegation.part, sizeOf(ports_[delegation.part])};
    const bool leads = port.direction == "out";
    const std::string_view kind = port.kind == "physical" ? "join" : "delegation";
    wires_.push_back({kind, leads ? inner : outer, leads ? outer : inner, {}});
    port.name = delegation.name + element;
    port.port = kNone;
    port.delegate = {};
    ports_[inner.part][inner.port].delegate = outer;
    addPort(delegation.part, std::move(port));
    return true;
  };
  // A name for a whole array of ports stands for each of its elements.
  if (add("")) return;
  Index element = 0;
  while (add(concat('[', element, ']'))) ++element;
}

DrawnEnd Wiring::outermost(DrawnEnd port, Index level) const {
  for (;;) {
    const DrawnEnd outer = ports_[port.part][port.port].delegate;
    // Along one line of nesting, a higher number is further in.
    if (outer.part == kNone || outer.part <= level) return port;
    port = outer;
  }
}

void Wiring::connect(std::string_view kind, const std::string& from, const std::string& to, std::string detail,
                     Index link) {
  if (!byPath_.contains(from) || !byPath_.contains(to)) return;
  const DrawnEnd start = byPath_.at(from);
  const DrawnEnd end = byPath_.at(to);
  const Index level = partAround(program_, start.part, end.part);
  wires_.push_back({kind, outermost(start, level), outermost(end, level), std::move(detail), link});
}

}  // namespace arche
