// Gathers a system's unknowns and equations: the parts' own, and those of joins and signal links.
#include <tuple>

#include "engine/base/text.h"
#include "engine/compile/network/equations.h"

namespace arche {
namespace {

class Flattener {
 public:
  Flattener(Assembly& assembly, Equations& equations)
      : assembly_(assembly),
        unit_(assembly.unit),
        program_(assembly.program),
        equations_(equations),
        graph_(equations.graph) {}

  void flatten() {
    for (const Wire& link : assembly_.signalLinks) unit_.diagnostics.attempt([&] { noteSignalLink(link); });
    for (Index part = 0; part < program_.parts.size(); ++part) addUnknowns(part);
    for (Index part = 0; part < program_.parts.size(); ++part)
      addOwnEquations(unit_, assembly_.infoOf(part), &assembly_, part, equations_);
    for (const Wire& link : assembly_.signalLinks) addSignalLink(link);
    for (const Wire& join : assembly_.joins) unit_.diagnostics.attempt([&] { noteJoin(join); });
    addJoinEquations();
    for (Unknown& unknown : equations_.unknowns) unknown.isUnderDer = unknown.derivative != kNone;
  }

 private:
  // A composite's port has two sides: it joins its inner parts, and is joined from outside.
  struct Side {
    Index part;
    Index port;
    bool isInside;
  };

  [[nodiscard]] const Variable& signalAt(const Endpoint& end) const {
    return program_.componentOf(end.part).variables[end.member.index];
  }
  [[nodiscard]] Index slotOf(const Endpoint& end) const { return program_.parts[end.part].data + signalAt(end).offset; }
  [[nodiscard]] std::string nameOf(const Endpoint& end) const {
    return std::string(unit_.sources.text(end.member.span));
  }
  [[nodiscard]] std::string pathOf(const Endpoint& end) const {
    return joinPath(program_.parts[end.part].path, nameOf(end));
  }

  void show(const Wire& wire, bool isSignal) {
    program_.network.connections.push_back(
        {wire.from.part, nameOf(wire.from), wire.to.part, nameOf(wire.to), isSignal});
  }

  void noteSignalLink(const Wire& link) {
    const bool badStart = link.from.part != link.owner && signalAt(link.from).kind == VariableKind::InSignal;
    const bool badEnd = (link.to.part == link.owner) != (signalAt(link.to).kind == VariableKind::OutSignal);
    if (badStart || badEnd) throw SourceError(link.span, "a signal goes from an `out` to an `in`");
    if (!linkedSlots_.insert(slotOf(link.to)).second) {
      throw SourceError(
          link.span, concat(pathOf(link.to), " is linked twice; to add two signals, write an equation for their sum"));
    }
    show(link, true);
  }

  void addUnknowns(Index part) {
    const std::vector<Variable>& variables = program_.componentOf(part).variables;
    const Part& instance = program_.parts[part];
    for (Index i = 0; i < variables.size(); ++i) {
      const Index slot = instance.data + variables[i].offset;
      const VariableDecl* decl = assembly_.infoOf(part).variables[i];
      const bool isUnlinked = variables[i].kind == VariableKind::InSignal && !linkedSlots_.contains(slot);
      // An FMU's output is held between its steps, so equations read it as they do a var.
      if (variables[i].kind == VariableKind::OutSignal && assembly_.infoOf(part).decl->fmuBlock != nullptr) continue;
      if (isUnlinked || (decl != nullptr && decl->isSource)) {
        program_.network.sources.push_back({joinPath(instance.path, variables[i].name), slot, part});
      } else if (variables[i].isContinuous()) {
        for (Index at = slot; at < slot + program_.types[variables[i].type].size; ++at) {
          equations_.unknownAtSlot[at] = sizeOf(equations_.unknowns);
          equations_.unknowns.push_back({part, i, at});
          if (assembly_.givenSlots.contains(at)) equations_.unknowns.back().given = asFloat(program_.data[at]);
        }
      }
    }
  }

  Node signalValue(const Endpoint& end) {
    const auto found = equations_.unknownAtSlot.find(slotOf(end));
    if (found != equations_.unknownAtSlot.end()) return graph_.unknown(found->second);
    return equations_.input(equations_.addInput({kOnData, end.part, pathOf(end), slotOf(end), kFloat64}));
  }

  void addSignalLink(const Wire& link) {
    const Node from = signalValue(link.from);
    equations_.list.push_back({graph_.subtract(signalValue(link.to), from), kNone, link.span});
  }

  [[nodiscard]] const ConnectorDecl& connectorOf(Index part, Index port) const {
    return *unit_.declared.connectors[assembly_.infoOf(part).connectors[port]];
  }

  // The libraries do not import each other, so where two meet, each declares the connector.
  [[nodiscard]] bool fit(const ConnectorDecl& a, const ConnectorDecl& b) const {
    const auto isStandard = [this](const ConnectorDecl& connector) {
      return !unit_.libraryOf(connector.name.span).empty();
    };
    return &a == &b || (isStandard(a) && isStandard(b) && a.potentials[0].text == b.potentials[0].text);
  }

  Index sideFor(Index part, Index port, bool isInside) {
    const auto [entry, isNew] = sideNumbers_.try_emplace({part, port, isInside}, sizeOf(sides_));
    if (isNew) {
      leaders_.push_back(sizeOf(sides_));
      sides_.push_back({part, port, isInside});
    }
    return entry->second;
  }

  Index leaderOf(Index side) {
    while (leaders_[side] != side) side = leaders_[side] = leaders_[leaders_[side]];
    return side;
  }

  void noteJoin(const Wire& join) {
    const ConnectorDecl& first = connectorOf(join.from.part, join.from.member.index);
    const ConnectorDecl& second = connectorOf(join.to.part, join.to.member.index);
    if (!fit(first, second)) {
      throw SourceError(join.span, concat(pathOf(join.from), " is a ", first.name.text, " and ", pathOf(join.to),
                                          " is a ", second.name.text, "; only ports of one connector can be joined"));
    }
    const Index a = leaderOf(sideFor(join.from.part, join.from.member.index, join.from.part == join.owner));
    const Index b = leaderOf(sideFor(join.to.part, join.to.member.index, join.to.part == join.owner));
    leaders_[std::max(a, b)] = std::min(a, b);
    show(join, false);
  }

  Node valueAt(const Side& side, const Name& name) {
    const ComponentInfo& info = assembly_.infoOf(side.part);
    const Index variable = info.member(joinPath(info.decl->physicalPorts[side.port].name.text, name.text))->index;
    return graph_.unknown(
        equations_.unknownAtSlot[program_.parts[side.part].data + unit_.component(info).variables[variable].offset]);
  }

  // Potentials are equal and flows sum to zero. A port that is joined to nothing is a node of its own.
  void addJoinEquations() {
    for (Index part = 0; part < program_.parts.size(); ++part) {
      const std::vector<Index>& connectors = assembly_.infoOf(part).connectors;
      for (Index port = 0; port < connectors.size(); ++port) {
        if (connectors[port] != kNone) sideFor(part, port, false);
      }
    }
    std::vector<std::vector<Side>> nodes(sides_.size());
    for (Index side = 0; side < sides_.size(); ++side) nodes[leaderOf(side)].push_back(sides_[side]);
    for (const std::vector<Side>& node : nodes) {
      if (!node.empty()) addNode(node);
    }
  }

  void addNode(const std::vector<Side>& node) {
    const ConnectorDecl& connector = connectorOf(node[0].part, node[0].port);
    const Span& span = assembly_.partSpans[node[0].part];
    for (const Name& potential : connector.potentials) {
      const Node first = valueAt(node[0], potential);
      for (const Side& side : std::span(node).subspan(1))
        equations_.list.push_back({graph_.subtract(valueAt(side, potential), first), kNone, span});
    }
    for (const Name& flow : connector.flows) {
      std::vector<Term> terms;
      terms.reserve(node.size());
      for (const Side& side : node) terms.push_back({valueAt(side, flow), side.isInside ? -1.0 : 1.0});
      equations_.list.push_back({graph_.sum(terms), kNone, span});
    }
  }

  Assembly& assembly_;
  Unit& unit_;
  Program& program_;
  Equations& equations_;
  Graph& graph_;
  std::set<Index> linkedSlots_;
  std::map<std::tuple<Index, Index, bool>, Index> sideNumbers_;
  std::vector<Side> sides_;
  std::vector<Index> leaders_;
};

}  // namespace

void gatherEquations(Assembly& assembly, Equations& equations) { Flattener(assembly, equations).flatten(); }

}  // namespace arche
