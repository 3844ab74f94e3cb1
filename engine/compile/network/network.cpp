// Runs the stages of the equation compiler in order.
#include "engine/compile/network/network.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/equations.h"
#include "engine/compile/network/solver_settings.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

void declarePhysicalPort(Unit& unit, ComponentInfo& info, Index index) {
  const PhysicalPortDecl& port = info.decl->physicalPorts[index];
  Member& member = declareMember(unit, info, port.name);
  const Index found = unit.find(Namespace::Connector, port.connector);
  if (found == kNone) {
    const std::string cure = suggestion(port.connector.text, unit.declared.names(Namespace::Connector));
    throw SourceError(port.connector.span,
                      concat("there is no connector `", port.connector.text, "`; ",
                             cure.empty() ? "declare it, or import a library such as std.electrical" : cure));
  }
  const ConnectorDecl& connector = *unit.declared.connectors[found];
  if (connector.potentials.empty() || connector.potentials.size() != connector.flows.size()) {
    throw SourceError(connector.name.span,
                      "a connector has a flow for each potential, as in `{ potential v  flow i }`");
  }
  // Each potential and flow becomes a variable of the part, under a name such as `p.v`.
  for (const bool isFlow : {false, true}) {
    for (const Name& name : isFlow ? connector.flows : connector.potentials) {
      const Name full{joinPath(port.name.text, name.text), port.name.span};
      if (info.member(full.text) != nullptr)
        throw SourceError(name.span, concat('`', name.text, "` is listed twice; rename one"));
      addVariable(unit, info, full, isFlow ? VariableKind::Flow : VariableKind::Potential, kFloat64, nullptr);
    }
  }
  info.connectors[index] = found;
  member = {Member::Kind::PhysicalPort, index, port.name.span};
}

// kNever when no actuator has a lag.
Time shortestLag(const Program& program) {
  Time shortest = kNever;
  for (Index port = 0; port < program.ports.size(); ++port) {
    for (const PortMessage& portMessage : program.definitionOf(port).receives) {
      for (const DeviceNumber& number : portMessage.numbers) {
        const Time lag = Drive::load(&program.data[program.ports[port].data + number.inPort]).lag;
        if (lag > 0) shortest = std::min(shortest, lag);
      }
    }
  }
  return shortest;
}

// At least four looks to the shortest lag, in round numbers from 1 ms down.
Time lookPeriodFor(Time lag) {
  for (const Time period : {1000 * kMicrosecond, 500 * kMicrosecond, 200 * kMicrosecond, 100 * kMicrosecond,
                            50 * kMicrosecond, 20 * kMicrosecond}) {
    if (period <= lag / 4) return period;
  }
  return 10 * kMicrosecond;
}

}  // namespace

void declarePhysicalPorts(Unit& unit, ComponentInfo& info) {
  info.connectors.assign(info.decl->physicalPorts.size(), kNone);
  for (Index i = 0; i < info.connectors.size(); ++i)
    unit.diagnostics.attempt([&] { declarePhysicalPort(unit, info, i); });
}

void checkEquations(Unit& unit, ComponentInfo& info) {
  if (info.decl->equations.empty() && info.decl->initialEquations.empty()) return;
  Equations unused;
  addOwnEquations(unit, info, nullptr, kNone, unused);
}

void buildNetwork(Assembly& assembly) {
  Program& program = assembly.program;
  Network& network = program.network;
  network.place = program.components[assembly.system].place;
  const bool startsSteady = readSolverSettings(assembly);
  assembly.solvesForStart = startsSteady || std::ranges::any_of(program.parts, [&](const Part& part) {
                              return !assembly.unit.components[part.component].decl->initialEquations.empty();
                            });
  // A part or a join that is missing would only show as more faults.
  if (assembly.unit.diagnostics.hasErrors()) return;
  Equations equations;
  gatherEquations(assembly, equations);
  if (assembly.unit.diagnostics.hasErrors()) return;

  network.exists = !equations.unknowns.empty() || !equations.list.empty() || !network.sources.empty() ||
                   shortestLag(program) != kNever;
  if (network.exists) {
    checkStructure(assembly, equations);
    removeAliases(assembly, equations);
    reduceIndex(assembly, equations);
    sortAndSolve(assembly, equations);
    network.lookPeriod = network.step != 0 ? network.step : lookPeriodFor(shortestLag(program));
    for (Index part = 0; part < program.parts.size(); ++part) {
      const Component& component = program.componentOf(part);
      if (component.awaitsNetwork || std::ranges::any_of(component.machine.transitions, &Transition::readsNetwork))
        network.watchers.push_back(part);
    }
    warnOfEqualities(assembly, equations);
    buildIslands(assembly, equations, startsSteady);
  }
  if (assembly.unit.networkReport) assembly.unit.networkReport = describeNetwork(assembly, equations);
}

}  // namespace arche
