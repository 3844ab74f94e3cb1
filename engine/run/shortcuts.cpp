#include "engine/run/shortcuts.h"

namespace arche {

Shortcuts::Shortcuts(const Program& program) : operations(decodeOperations(program.code)) {
  ports.reserve(program.ports.size());
  for (Index i = 0; i < program.ports.size(); ++i) {
    const Port& port = program.ports[i];
    ports.push_back({port.part, port.data, port.firstRoute, port.routeCount, &program.definitionOf(i).receives});
  }
  for (const Component& component : program.components) reactions.push_back(tabulateReactions(component.machine));
}

}  // namespace arche
