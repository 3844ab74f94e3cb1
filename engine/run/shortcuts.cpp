#include "engine/run/shortcuts.h"

namespace arche {

Shortcuts::Shortcuts(const Program& program) : operations(decodeOperations(program.code)) {
  ports.reserve(program.ports.size());
  for (Index i = 0; i < program.ports.size(); ++i) {
    const Port& port = program.ports[i];
    ports.push_back({port.part, port.data, port.firstRoute, port.routeCount, &program.definitionOf(i).receives});
    if (port.routeCount != 1 || program.routes[port.firstRoute].hopCount != 1 ||
        program.links[program.hops[program.routes[port.firstRoute].firstHop]].stream != kNone)
      continue;
    ports.back().onlyPeer = program.ports[program.routes[port.firstRoute].to].part;
    ports.back().latency = program.routes[port.firstRoute].latency;
  }
  for (const Component& component : program.components) reactions.push_back(tabulateReactions(component.machine));
}

}  // namespace arche
