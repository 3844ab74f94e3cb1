// As in SCXML, entering a final state makes its parent done, and a parallel state is done when all its regions are.
// Each such state waits in a queue until no transition without a trigger is left to take.
#include "engine/run/machines.h"

namespace arche {
namespace {

bool isDone(const Machine& machine, const StateSet& active, Index index) {
  const State& state = machine.states[index];
  const bool isParallel = state.kind == StateKind::Parallel;
  for (Index child = index + 1; child < state.end; child = machine.states[child].end) {
    if (!isParallel && machine.states[child].isFinal && active.has(child)) return true;
    if (isParallel && !machine.states[child].isPseudo() && !isDone(machine, active, child)) return false;
  }
  return isParallel;
}

}  // namespace

[[gnu::noinline]] void Machines::noteDone(PartState& part, Index finalState) {
  const Machine& machine = part.machine();
  const StateSet active = Sets(state_, part).active();
  for (Index done = machine.states[finalState].parent; done != kRootState;) {
    state_.pendingOf(part).doneStates.push_back(done);
    done = machine.states[done].parent;
    if (machine.states[done].kind != StateKind::Parallel || !isDone(machine, active, done)) break;
  }
}

[[gnu::noinline]] bool Machines::selectJoin(PartState& part) {
  const Machine& machine = part.machine();
  std::vector<Index>& doneStates = state_.pendingOf(part).doneStates;
  while (!doneStates.empty()) {
    const Index done = doneStates.front();
    doneStates.erase(doneStates.begin());
    if (!Sets(state_, part).active().has(done)) continue;
    for (const Index index : machine.states[done].transitions) {
      if (machine.transitions[index].trigger != Trigger::Done || !guardHolds(part, index)) continue;
      selectOnly(part, Sets(state_, part), index);
      return true;
    }
  }
  return false;
}

}  // namespace arche
