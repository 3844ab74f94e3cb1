// Follows the links from each port to every port that takes its messages, so that a send searches for nothing.
#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/system/assembly.h"

namespace arche {
namespace {

// Whether the part itself could do anything with a message on this port.
bool takesMessages(const Program& program, Index port) {
  const Machine& machine = program.componentOf(program.ports[port].part).machine;
  return std::ranges::any_of(program.definitionOf(port).receives, [&](const PortMessage& portMessage) {
    return portMessage.isTakenByPort() ||
           std::ranges::count(machine.transitions, portMessage.message, &Transition::message) > 0;
  });
}

// Links are built from the outermost part inwards, but a port sends in the order of the text, where what a file imports
// comes first. The links of one component keep their order, which follows the turns of its loops.
std::vector<Index> linksAsWritten(const Assembly& assembly) {
  using Position = std::pair<Index, Index>;
  const auto positionOf = [](const Span& span) { return Position(kNone - span.file, span.begin); };
  std::set<Position> components;
  for (Index part = 0; part < assembly.program.parts.size(); ++part)
    components.insert(positionOf(assembly.infoOf(part).decl->name.span));
  std::vector<Position> owners;
  owners.reserve(assembly.linkSpans.size());
  for (const Span& span : assembly.linkSpans) owners.push_back(*std::prev(components.upper_bound(positionOf(span))));
  std::vector<Index> links(owners.size());
  std::iota(links.begin(), links.end(), 0);
  std::ranges::stable_sort(links, {}, [&](Index link) { return owners[link]; });
  return links;
}

class RouteFinder {
 public:
  explicit RouteFinder(Assembly& assembly)
      : assembly_(assembly), program_(assembly.program), linksFrom_(program_.ports.size()) {
    for (const Index link : linksAsWritten(assembly)) linksFrom_[program_.links[link].from].push_back(link);
    for (Index link = 0; link < program_.links.size(); ++link) {
      program_.links[link].transit = later(assembly.linkDelays[link], assembly.portLatencies[program_.links[link].to]);
    }
    for (Index port = 0; port < program_.ports.size(); ++port) {
      const bool forwards = program_.definitionOf(port).isInput && !linksFrom_[port].empty();
      program_.ports[port].onlyForwards = forwards && !takesMessages(program_, port);
    }
  }

  void addRoutesFrom(Index port) {
    origin_ = port;
    way_.clear();
    program_.ports[port].firstRoute = sizeOf(program_.routes);
    // What is injected at an in port has passed that port already.
    follow(port, program_.definitionOf(port).isInput ? 0 : assembly_.portLatencies[port]);
    program_.ports[port].routeCount = sizeOf(program_.routes) - program_.ports[port].firstRoute;
  }

 private:
  void follow(Index port, Time latency) {
    for (const Index link : linksFrom_[port]) {
      const Span& span = assembly_.linkSpans[link];
      if (std::ranges::count(way_, link) > 0) {
        throw SourceError(span,
                          "this link closes a cycle of ports that only pass messages on; remove one of its links");
      }
      steps_ += 1 + way_.size() / 16;
      if (steps_ > 2 * std::size_t{limits::kLinks} || way_.size() > 4 * std::size_t{limits::kNesting}) {
        assembly_.unit.diagnostics.fatal(
            span, concat("the ways from senders to receivers are too long, or more than ", limits::kLinks));
      }
      const Index next = program_.links[link].to;
      const Time total = later(latency, program_.links[link].transit);
      way_.push_back(link);
      if (program_.definitionOf(next).isInput && !program_.ports[next].onlyForwards) addRoute(next, total, span);
      follow(next, total);
      way_.pop_back();
    }
  }

  void addRoute(Index to, Time latency, const Span& span) {
    program_.routes.push_back({origin_, to, latency, sizeOf(program_.hops), sizeOf(way_)});
    program_.hops.insert(program_.hops.end(), way_.begin(), way_.end());

    const PortDefinition& sender = program_.definitionOf(origin_);
    const auto isTaken = [&](const PortMessage& sent) {
      return findPortMessage(program_.definitionOf(to).receives, sent.message) != nullptr;
    };
    if (sender.isInput || sender.sends.empty() || std::ranges::any_of(sender.sends, isTaken)) return;
    std::vector<std::string> names;
    names.reserve(sender.sends.size());
    for (const PortMessage& sent : sender.sends) names.push_back(program_.messages[sent.message].name);
    assembly_.unit.diagnostics.error(
        span, concat(program_.ports[origin_].path, " sends ", listed(names), ", which ", program_.ports[to].path,
                     " does not list; add it to that port's `receives`"));
  }

  Assembly& assembly_;
  Program& program_;
  std::vector<std::vector<Index>> linksFrom_;
  Index origin_ = kNone;
  std::vector<Index> way_;
  std::size_t steps_ = 0;
};

}  // namespace

void addRoutes(Assembly& assembly) {
  RouteFinder finder(assembly);
  for (Index port = 0; port < assembly.program.ports.size(); ++port) {
    assembly.unit.diagnostics.attempt([&] { finder.addRoutesFrom(port); });
  }
}

}  // namespace arche
