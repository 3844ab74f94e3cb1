// Links as written: their ends, through delegated ports and `for` loops, and their properties. Loops and
// delegations are resolved here, so the Program has only links between real ports.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/assembly.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

bool mentions(const Expr& expr, const std::string& name) {
  return expr.name.text == name ||
         std::ranges::any_of(expr.operands, [&](const Expr& operand) { return mentions(operand, name); });
}

// Whether the range of any loop among `wires`, however deep, may depend on the counter.
bool rangesDependOn(const std::vector<WireDecl>& wires, const std::string& counter) {
  return std::ranges::any_of(wires, [&](const WireDecl& wire) {
    return wire.kind == WireDecl::Kind::Loop &&
           (mentions(wire.from, counter) || mentions(wire.to, counter) || rangesDependOn(wire.body, counter));
  });
}

class LinkBuilder {
 public:
  explicit LinkBuilder(Assembly& assembly) : assembly_(assembly), unit_(assembly.unit), program_(assembly.program) {}

  void addPart(Index part) {
    const ComponentDecl& decl = *assembly_.infoOf(part).decl;
    if (decl.wires.empty() && decl.delegations.empty()) return;
    Constants constants = assembly_.constantsIn(part);
    for (const DelegationDecl& delegation : decl.delegations) {
      unit_.diagnostics.attempt(
          [&] { program_.delegations.push_back({part, delegation.name.text, pathOf(delegated(part, delegation))}); });
    }
    for (const WireDecl& wire : decl.wires) unit_.diagnostics.attempt([&] { addWire(part, constants, wire); });
  }

 private:
  struct Size {
    std::uint64_t lines = 0;
    std::uint64_t links = 0;
  };

  void requireWithinLimits(const Span& span, const Size& size) {
    if (size.links > limits::kLinks) {
      unit_.diagnostics.fatal(
          span, concat("with this, the system has more than ", limits::kLinks, " links; that is the limit"));
    }
    if (size.lines <= limits::kWiringLines) return;
    unit_.diagnostics.fatal(span, concat("with this, the system's `for` loops go through more than ",
                                         limits::kWiringLines, " lines; that is the limit, so shorten their ranges"));
  }

  void addWire(Index part, Constants& constants, const WireDecl& wire) {
    ++linesTaken_;
    requireWithinLimits(wire.span, {linesTaken_, program_.links.size() + (wire.kind == WireDecl::Kind::Loop ? 0 : 1)});
    if (wire.kind == WireDecl::Kind::Loop) return addLoop(part, constants, wire);
    const Endpoint from = single(endpoint(part, constants, wire.from), wire.from);
    const Endpoint to = single(endpoint(part, constants, wire.to), wire.to);
    const Member::Kind kind = from.member.kind;
    if (kind != to.member.kind) {
      throw SourceError(wire.span, concat(pathOf(from), " is ", describe(kind), " and ", pathOf(to), " is ",
                                          describe(to.member.kind), "; both ends must be of one kind"));
    }
    const bool isPhysical = kind == Member::Kind::PhysicalPort;
    if (isPhysical != (wire.kind == WireDecl::Kind::Join)) {
      throw SourceError(wire.span, isPhysical ? "physical ports have no direction; join them with `--`"
                                              : "`--` joins physical ports; link these with `->`");
    }
    if (kind == Member::Kind::Port) return addLink(part, constants, wire, from, to);
    if (!wire.properties.empty())
      throw SourceError(wire.properties[0].name.span, "only a link between data ports has properties");
    (isPhysical ? assembly_.joins : assembly_.signalLinks).push_back({from, to, part, wire.span});
  }

  static std::string_view describe(Member::Kind kind) {
    if (kind == Member::Kind::Port) return "a data port";
    return kind == Member::Kind::PhysicalPort ? "a physical port" : "a signal";
  }

  void addLoop(Index part, Constants& outer, const WireDecl& loop) {
    const Slot first = outer.integer(loop.from);
    const Slot end = outer.integer(loop.to);
    if (first >= end || loop.body.empty()) return;
    Constants constants = outer;
    constants.scope().locals.add({loop.counter.text, {}});
    const Size before{linesTaken_, program_.links.size()};
    for (Slot i = first; i < end; ++i) {
      constants.scope().locals.lastValue() = Value::scalar(kInt64, i);
      for (const WireDecl& wire : loop.body) addWire(part, constants, wire);
      if (i > first || rangesDependOn(loop.body, loop.counter.text)) continue;
      // Every turn is as large as the first, so a loop that is too long need not be gone through.
      const std::uint64_t turns = std::min<std::uint64_t>(
          static_cast<std::uint64_t>(end) - static_cast<std::uint64_t>(first), limits::kWiringLines + 1);
      requireWithinLimits(loop.span, {before.lines + turns * (linesTaken_ - before.lines),
                                      before.links + turns * (program_.links.size() - before.links)});
    }
  }

  Endpoint delegated(Index part, const DelegationDecl& delegation) {
    const std::vector<const Expr*> steps = pathSteps(delegation.target);
    const Member* first = steps.empty() ? nullptr : assembly_.infoOf(part).member(steps[0]->name.text);
    if (first != nullptr && first->kind != Member::Kind::Part && first->kind != Member::Kind::Broken) {
      throw SourceError(delegation.target.span, "a delegated port stands for a port of an inner part, as in `mcu.rx`");
    }
    Constants constants = assembly_.constantsIn(part);
    Endpoint inner = endpoint(part, constants, delegation.target);
    if (const Expr* latency = findProperty(delegation.properties, "latency")) {
      if (inner.member.kind != Member::Kind::Port) throw SourceError(latency->span, "only a data port has a latency");
      inner.latency = later(inner.latency, constants.duration(*latency, "a latency"));
    }
    return inner;
  }

  Endpoint endpoint(Index owner, Constants& constants, const Expr& path) {
    const std::vector<const Expr*> all = pathSteps(path);
    std::span<const Expr* const> steps = all;
    const Index part = followParts(assembly_, owner, constants, steps);
    const auto indexOf = [&](const Expr& index) { return constants.integer(index); };
    const Name name = steps.empty() ? Name{"", path.span} : takeMemberName(assembly_.infoOf(part), indexOf, steps);
    Endpoint end = portOf(part, name, part == owner);
    if (!steps.empty() && steps[0]->kind == ExprKind::Element && end.isWholeArray) {
      const Index length = definitionOf(end).length;
      const Slot element = constants.integer(steps[0]->operands[1]);
      if (element < 0 || element >= length) {
        throw SourceError(steps[0]->span,
                          concat("the index ", element, " is out of range; it must be from 0 to ", length - 1));
      }
      end.element = static_cast<Index>(element);
      end.isWholeArray = false;
      steps = steps.subspan(1);
    }
    if (!steps.empty()) throw SourceError(path.span, concat("a link ends at a port; write just `", pathOf(end), '`'));
    return end;
  }

  Endpoint portOf(Index part, const Name& name, bool mayBePart) {
    const ComponentInfo& info = assembly_.infoOf(part);
    const Component& component = unit_.component(info);
    if (const Member* member = info.member(name.text)) {
      if (member->kind == Member::Kind::Delegation) return delegated(part, info.decl->delegations[member->index]);
      if (member->kind == Member::Kind::Port) return {part, *member, 0, component.ports[member->index].isArray};
      if (member->kind == Member::Kind::PhysicalPort) return {part, *member};
      const VariableKind kind = component.variables[member->index].kind;
      if (kind == VariableKind::InSignal || kind == VariableKind::OutSignal) return {part, *member};
    }
    // It is nothing that a link can end at, so offer all that is.
    std::vector<std::string> names =
        info.memberNames({Member::Kind::Port, Member::Kind::Delegation, Member::Kind::PhysicalPort});
    for (const Variable& variable : component.variables) {
      if (variable.kind == VariableKind::InSignal || variable.kind == VariableKind::OutSignal)
        names.push_back(variable.name);
    }
    if (mayBePart) {
      for (std::string& inner : info.memberNames({Member::Kind::Part})) names.push_back(std::move(inner));
    }
    const std::string problem =
        name.text.empty()
            ? "this is a part; name one of its ports"
            : concat(component.name, mayBePart ? " has no part or port `" : " has no port `", name.text, '`');
    throw SourceError(name.span, withCure(problem, suggestion(name.text, names)));
  }

  [[nodiscard]] const PortDefinition& definitionOf(const Endpoint& end) const {
    return program_.componentOf(end.part).ports[end.member.index];
  }
  [[nodiscard]] Index portAt(const Endpoint& end) const {
    return program_.parts[end.part].firstPort + definitionOf(end).firstPort + end.element;
  }

  [[nodiscard]] std::string pathOf(const Endpoint& end) const {
    if (end.member.kind == Member::Kind::Port && !end.isWholeArray) return program_.ports[portAt(end)].path;
    return joinPath(program_.parts[end.part].path, unit_.sources.text(end.member.span));
  }

  [[nodiscard]] static Endpoint single(const Endpoint& end, const Expr& path) {
    if (end.isWholeArray)
      throw SourceError(path.span, "this is an array of ports; give an index, or link them in a `for` loop");
    return end;
  }

  // From inside, a composite's own ports may be at either end.
  void checkDirections(Index owner, const WireDecl& wire, const Endpoint& from, const Endpoint& to) const {
    const bool badStart = from.part != owner && definitionOf(from).isInput;
    const bool badEnd = to.part != owner && !definitionOf(to).isInput;
    if (badStart && badEnd)
      throw SourceError(wire.span, "this link is backwards; it goes from the out port to the in port");
    if (badStart)
      throw SourceError(wire.from.span,
                        "this is an in port, and a link starts at an out port; a reply needs no link of its own");
    if (badEnd) throw SourceError(wire.to.span, "this is an out port, and a link ends at an in port");
  }

  static double chance(Constants& constants, const Expr& value, std::string_view what) {
    const double number = constants.number(value);
    if (number >= 0 && number <= 1) return number;
    throw SourceError(value.span, concat(what, " is a chance from 0 to 1, not ", number));
  }

  void addLink(Index owner, Constants& constants, const WireDecl& wire, const Endpoint& from, const Endpoint& to) {
    checkDirections(owner, wire, from, to);
    Link link{portAt(from), portAt(to)};
    bool isOrdered = false;
    requireKnown(wire.properties, vocabulary().link, "a link");
    for (const auto& [name, value] : wire.properties) {
      if (name.text == "latency") link.latency = constants.duration(value, "a latency");
      if (name.text == "jitter") link.jitter = constants.duration(value, "a jitter");
      if (name.text == "loss") link.loss = chance(constants, value, "a loss");
      if (name.text == "duplicate") link.duplicate = chance(constants, value, "`duplicate`");
      if (name.text == "ordered") isOrdered = constants.evaluate(value, kBool).slots[0] != 0;
    }
    if (link.isRandom()) {
      const std::string name = concat("link ", pathOf(from), ' ', pathOf(to));
      link.stream = assembly_.addOwnStream(concat(name, ' ', linksAlike_[name]++));
    }
    if (isOrdered && link.jitter > 0) {
      link.lastExits = sizeOf(program_.data);
      program_.data.resize(program_.data.size() + 2);
    }
    program_.links.push_back(link);
    assembly_.linkSpans.push_back(wire.span);
    assembly_.linkDelays.push_back(later(later(link.latency, from.latency), to.latency));
  }

  Assembly& assembly_;
  Unit& unit_;
  Program& program_;
  std::map<std::string, Index> linksAlike_;
  std::uint64_t linesTaken_ = 0;
};

}  // namespace

void addLinks(Assembly& assembly) {
  LinkBuilder builder(assembly);
  for (Index part = 0; part < assembly.program.parts.size(); ++part) builder.addPart(part);
}

}  // namespace arche
