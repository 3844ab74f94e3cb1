// Runs the stages of the equation compiler in order, and chooses a step when the model gives none.
#include "engine/compile/network/network.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/equations.h"
#include "engine/vm/network/evaluator.h"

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

// The system's own `solver`, else the finest of its parts'.
std::optional<Time> writtenStep(Assembly& assembly) {
  std::optional<Time> finest;
  for (Index part = 0; part < assembly.program.parts.size(); ++part) {
    const std::optional<Properties>& solver = assembly.infoOf(part).decl->solver;
    if (!solver) continue;
    requireKnown(*solver, {"step"}, "`solver`");
    const Expr* written = findProperty(*solver, "step");
    if (written == nullptr) continue;
    const Time step = assembly.constantsIn(part).positiveDuration(*written, "a step");
    finest = std::min(step, finest.value_or(step));
    if (part == 0) {
      assembly.program.network.place = assembly.unit.place(written->span);
      break;
    }
  }
  return finest;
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

// In radians a second: the fastest `sin(w * time)`.
double fastestForcing(const Graph& graph) {
  double fastest = 0;
  for (Node node = 0; node < graph.size(); ++node) {
    if (graph[node].formula != Formula::Sin && graph[node].formula != Formula::Cos) continue;
    for (const Term& term : graph.termsOf(graph[node].a)) {
      if (term.at == Graph::kTime) fastest = std::max(fastest, std::fabs(term.factor));
    }
  }
  return fastest;
}

// About 20 steps to the fastest time constant, in round numbers from 1 ms down.
Time chooseStep(const Program& program, const Graph& graph) {
  constexpr double kRateTimesStep = 0.05;
  // Anything faster than this is a parasitic, such as an open switch, which the implicit method steps over.
  constexpr double kFastestFollowed = 1e6;
  constexpr double kRateBesideParasitics = 500;
  constexpr double kFastestLag = 5e3;
  NetworkPoint start{0, program.network.start};
  Evaluator evaluator(program);
  const double rough = evaluator.fastestRate(start, 1);
  double rate = rough > 0 && rough < kFastestFollowed ? evaluator.fastestRate(start, rough) : rough;
  if (!(rate < kFastestFollowed)) rate = kRateBesideParasitics;
  rate = std::max({rate, fastestForcing(graph), std::min(kFastestLag, 0.2 / inSeconds(shortestLag(program)))});
  for (Time decade = kMillisecond; decade > 1; decade /= 10) {
    for (const Time step : {decade, decade / 2, decade / 5}) {
      if (rate * inSeconds(step) <= kRateTimesStep * 1.01) return step;
    }
  }
  return 1;
}

}  // namespace

void declarePhysicalPorts(Unit& unit, ComponentInfo& info) {
  info.connectors.assign(info.decl->physicalPorts.size(), kNone);
  for (Index i = 0; i < info.connectors.size(); ++i)
    unit.diagnostics.attempt([&] { declarePhysicalPort(unit, info, i); });
}

void checkEquations(Unit& unit, ComponentInfo& info) {
  if (info.decl->equations.empty()) return;
  Equations unused;
  addOwnEquations(unit, info, nullptr, kNone, unused);
}

void buildNetwork(Assembly& assembly) {
  Program& program = assembly.program;
  Network& network = program.network;
  network.place = program.components[assembly.system].place;
  const std::optional<Time> step = writtenStep(assembly);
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
    generateCode(assembly, equations);
    findStart(assembly, equations);
    network.choosesStep = !step;
    network.step = step ? *step : chooseStep(program, equations.graph);
    for (Index part = 0; part < program.parts.size(); ++part) {
      if (std::ranges::any_of(program.componentOf(part).machine.transitions, &Transition::readsNetwork))
        network.watchers.push_back(part);
    }
  }
  if (assembly.unit.networkReport) assembly.unit.networkReport = describeNetwork(assembly, equations);
}

}  // namespace arche
