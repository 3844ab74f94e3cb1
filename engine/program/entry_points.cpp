// Every table that can name a function is read here, so a new kind of body needs one more line in this file.
#include "engine/program/entry_points.h"

namespace arche {

std::vector<EntryPoint> entryPointsOf(const Program& program) {
  using Role = EntryPoint::Role;
  std::vector<EntryPoint> found;
  const auto add = [&found](const EntryPoint& entry) {
    if (entry.function != kNone) found.push_back(entry);
  };
  for (Index owner = 0; owner < program.components.size(); ++owner) {
    const Component& component = program.components[owner];
    add({Role::Main, component.main, owner});
    for (Index row = 0; row < component.statistics.size(); ++row)
      add({Role::Sampler, component.statistics[row].sampler, owner, row});
    for (Index port = 0; port < component.ports.size(); ++port) {
      for (const PortMessage& received : component.ports[port].receives) {
        add({Role::OnReceive, received.onReceive, owner, port, received.message});
        add({Role::Handler, received.handler, owner, port, received.message});
      }
    }
    const Machine& machine = component.machine;
    for (Index state = 0; state < machine.states.size(); ++state) {
      add({Role::OnEnter, machine.states[state].onEnter, owner, state});
      add({Role::OnExit, machine.states[state].onExit, owner, state});
    }
    for (Index row = 0; row < machine.transitions.size(); ++row) {
      const Transition& transition = machine.transitions[row];
      add({Role::Guard, transition.guard, owner, row, transition.message});
      add({Role::Delay, transition.delayFunction, owner, row});
      add({Role::Action, transition.action, owner, row, transition.message});
    }
  }
  for (Index row = 0; row < program.threads.size(); ++row) {
    const Thread& thread = program.threads[row];
    add({Role::Step, thread.function, program.parts[thread.part].component, row});
  }
  for (const Signature& signature : program.scripts.signatures) {
    if (signature.component != kNone) add({Role::Script, signature.function, signature.component});
  }
  return found;
}

std::vector<Index> ownersOf(const Program& program, std::span<const EntryPoint> entryPoints) {
  std::vector<Index> owners(program.functions.size(), kNone);
  for (const EntryPoint& entry : entryPoints) {
    for (std::vector<Index> open{entry.function}; !open.empty();) {
      const Index next = open.back();
      open.pop_back();
      if (owners[next] != kNone) continue;
      owners[next] = entry.component;
      for (Index at = program.functions[next].entry; at < program.functions[next].end; ++at) {
        if (program.code[at].op == Op::Call) open.push_back(program.code[at].n);
      }
    }
  }
  return owners;
}

}  // namespace arche
