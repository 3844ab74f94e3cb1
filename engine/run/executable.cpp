// Lays out a Program's ports and routes for the transport.
#include "engine/run/executable.h"

#include <algorithm>
#include <span>

#include "engine/program/shared_variables.h"

namespace arche {

Executable::Executable(const Program& source)
    : program(source), interpreter(source), compiledSteps(source), networkMap(source), platformMap(source) {
  if (!program.network.watchers.empty()) probingInterpreter.emplace(program, vm::Probing::On);
  for (Index i = 0; i < program.strings.size(); ++i) strings.try_emplace(program.strings[i], i);
  const auto hasStream = [this](Index link) { return program.links[link].stream != kNone; };
  routes_.reserve(program.routes.size());
  for (const Route& route : program.routes) {
    const auto hops = std::span(program.hops).subspan(route.firstHop, route.hopCount);
    routes_.push_back({route.from, route.to, route.latency, std::ranges::any_of(hops, hasStream)});
  }
  for (std::size_t i = 0; !program.scripts.signatures.empty() && i < program.components.size(); ++i)
    sharedVariables.push_back(sharedVariablesOf(program, program.components[i]));
  numberPendingAndTallies();
  addInlets();
  for (const Part& part : program.parts) {
    firstOutlets.push_back(sizeOf(outlets));
    for (const PortDefinition& definition : program.components[part.component].ports) addOutlets(part, definition);
  }
}

void Executable::numberPendingAndTallies() {
  const auto hasStatistics = [](const Component& component) { return !component.statistics.empty(); };
  if (std::ranges::any_of(program.components, hasStatistics)) firstTallies.push_back(0);
  const bool keepsPending = std::ranges::any_of(program.components, &Component::keepsPending);
  for (const Part& part : program.parts) {
    const Component& component = program.components[part.component];
    if (keepsPending) pendingRows.push_back(component.keepsPending() ? pendingCount++ : kNone);
    if (!firstTallies.empty()) firstTallies.push_back(firstTallies.back() + sizeOf(component.statistics));
  }
}

void Executable::addInlets() {
  for (Index i = 0; i < program.messages.size(); ++i) inlets.push_back({i, program.messages[i].size});
  std::vector<const Part*> firstParts(program.components.size());
  ports_.reserve(program.ports.size());
  for (Index i = 0; i < program.ports.size(); ++i) {
    // A component's first part makes the inlets, and the others use them.
    const Port& port = program.ports[i];
    const Part& part = program.parts[port.part];
    const Part*& first = firstParts[part.component];
    if (first == nullptr) first = &part;
    const Index firstInlet = first == &part ? sizeOf(inlets) : ports_[first->firstPort + i - part.firstPort].firstInlet;
    const std::vector<PortMessage>& receives = program.definitionOf(i).receives;
    ports_.push_back({port.part, firstInlet, sizeOf(receives)});
    if (first != &part) continue;
    const Machine& machine = program.components[part.component].machine;
    for (const PortMessage& listed : receives) {
      const auto defersIt = [&](const Transition& transition) {
        return transition.defers && transition.message == listed.message;
      };
      inlets.push_back({listed.message, listed.size, port.data - part.data + listed.record, listed.onReceive,
                        listed.handler, !listed.numbers.empty(),
                        machine.tables.hasDeferrals && std::ranges::any_of(machine.transitions, defersIt), &listed});
      if (!machine.exists() || machine.tables.wordCount > 1) continue;
      inlets.back().reaction = &reactions_[{part.component, listed.message}];
      inlets.back().reaction->prepare(program.compilation);
    }
  }
}

// In the order of `PortDefinition::outletOf`.
void Executable::addOutlets(const Part& part, const PortDefinition& definition) {
  const Index firstPort = part.firstPort + definition.firstPort;
  for (const PortMessage& listed : definition.sends) {
    for (Index i = firstPort; i < firstPort + definition.length; ++i) {
      const Port& port = program.ports[i];
      const bool isKnown = port.routeCount == 1 && !isRandom(port.firstRoute) && listed.numbers.empty() &&
                           program.components[part.component].kind != ComponentKind::Sensor &&
                           program.platform.carriageOf(port.firstRoute).forward == kNone;
      const Destination destination = isKnown ? destinationOf(port.firstRoute, listed.message, false) : Destination{};
      outlets.push_back({destination, port.data + listed.record, listed.size});
      senders.push_back({i, &listed});
    }
  }
}

Index Executable::inletOf(Index port, Index message) const {
  const PortRow& row = ports_[port];
  for (Index i = row.firstInlet; i < row.firstInlet + row.inletCount; ++i) {
    if (inlets[i].message == message) return i;
  }
  return message;
}

Destination Executable::destinationOf(Index route, Index message, bool isReply) const {
  const RouteRow& row = routes_[route];
  const Index port = isReply ? row.from : row.to;
  return {row.latency, ports_[port].part, port, inletOf(port, message), route};
}

}  // namespace arche
