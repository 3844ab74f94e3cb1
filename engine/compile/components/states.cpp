// Turns a declared tree of states into the rows of a machine, and refuses those that make no sense.
#include "engine/compile/components/states.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/components/components.h"
#include "engine/program/state_set.h"

namespace arche {
namespace {

// Gives each declared state its row, and works out its kind from what it holds.
void addStates(Unit& unit, const StateTree& tree, ComponentInfo& info, Machine& machine) {
  for (Index index = 0; index < tree.size(); ++index) {
    const auto& [decl, parent, end, name] = tree[index];
    machine.states.push_back({.kind = decl->kind,
                              .parent = parent,
                              .end = end,
                              .isFinal = decl->isFinal,
                              .name = name,
                              .title = decl->title,
                              .place = index == kRootState ? unit.component(info).place : unit.place(decl->name.span)});
    info.states.push_back(decl);
  }

  // A compound state starts in its first child that is no pseudostate, unless `initial` says otherwise.
  for (Index index = 0; index < tree.size(); ++index) {
    State& state = machine.states[index];
    Index firstChild = kNone;
    for (Index child = index + 1; child < state.end; child = machine.states[child].end) {
      if (machine.states[child].isHistory()) state.histories.push_back(child);
      if (firstChild == kNone && !machine.states[child].isPseudo()) firstChild = child;
    }
    if (state.isPseudo()) continue;
    if (firstChild == kNone) {
      state.kind = StateKind::Leaf;
    } else if (state.kind == StateKind::Parallel) {
      machine.hasRegions = true;
    } else {
      state.kind = StateKind::Compound;
      state.initial = firstChild;
    }
  }
}

void checkState(Unit& unit, ComponentInfo& info, Machine& machine, Index index) {
  const StateDecl& decl = *info.states[index];
  State& state = machine.states[index];

  // Refuse what this kind of state cannot have.
  if ((state.isPseudo() || index == kRootState) && (decl.onEnter || decl.onExit)) {
    throw SourceError((decl.onEnter ? decl.onEnter : decl.onExit)->opening,
                      "only a state has `on-enter` and `on-exit`; move this into one");
  }
  if (state.isPseudo() && !decl.children.empty()) throw SourceError(decl.name.span, "a pseudostate holds no states");
  if (state.isHistory() && machine.states[state.parent].kind == StateKind::Leaf) {
    throw SourceError(decl.name.span,
                      "a history remembers the states beside it, and there are none; move it among them");
  }

  if (state.isFinal && (!decl.children.empty() || decl.kind == StateKind::Parallel))
    throw SourceError(decl.name.span, "a final state holds no states; put it beside them");
  if (state.isFinal && machine.states[state.parent].kind == StateKind::Parallel)
    throw SourceError(decl.name.span, "a region cannot be final itself; put a final state inside each region");

  // An `initial` may name a state at any depth inside this one.
  if (!decl.initial) return;
  if (state.kind != StateKind::Compound) {
    throw SourceError(decl.initial->span, state.kind == StateKind::Parallel
                                              ? "a parallel state enters all its regions, so it has no `initial`"
                                              : "there are no states here for `initial` to choose from");
  }
  const Index initial = findState(unit, info, *decl.initial, index);
  if (!machine.isInside(initial, index)) {
    throw SourceError(decl.initial->span, concat("the initial state of ", state.name, " must be inside it"));
  }
  state.initial = initial;
}

void layOut(Unit& unit, Component& component, const Span& span) {
  Machine& machine = component.machine;
  const Index words = wordsFor(sizeOf(machine.states));
  Index leafCount = 0;
  for (State& state : machine.states) {
    if (state.kind == StateKind::Leaf) ++leafCount;
    if (!state.isHistory()) continue;
    const StateRange siblings = rangeOf(state.parent + 1, machine.states[state.parent].end);
    state.remembered = reserveData(unit, component, siblings.wordCount(), span);
  }
  // With regions, each active leaf may select a transition.
  machine.sets = reserveData(unit, component, Machine::kStateSets * words + (machine.hasRegions ? leafCount : 1), span);
}

}  // namespace

Index findState(const Unit& unit, const ComponentInfo& info, const Name& name, Index scope) {
  const Machine& machine = unit.component(info).machine;
  if (!machine.exists())
    throw SourceError(name.span, concat(info.decl->name.text, " has no states; add a `states` block"));
  const StateTree& tree = unit.declared.machines[info.row];
  const Index found = tree.find(name, scope);
  if (unit.nameIndex == nullptr) return found;
  // The steps of the path name the state, and then each state around it.
  std::vector<Span> steps(static_cast<std::size_t>(std::ranges::count(name.text, '.')) + 1);
  for (Index step = 0, state = found; step < steps.size(); ++step, state = tree[state].parent)
    steps[step] = tree[state].decl->name.span;
  unit.nameIndex->addPath(name, steps);
  return found;
}

void declareStates(Unit& unit, ComponentInfo& info) {
  const StateDecl& root = *info.decl->machine;
  Component& component = unit.component(info);
  Machine& machine = component.machine;
  addStates(unit, unit.declared.machines[info.row], info, machine);
  if (machine.states[kRootState].kind == StateKind::Leaf) {
    machine = {};
    return unit.diagnostics.error(root.name.span, "a machine needs at least one state; add `state Idle`");
  }
  for (Index i = 0; i < machine.states.size(); ++i)
    unit.diagnostics.attempt([&] { checkState(unit, info, machine, i); });
  layOut(unit, component, root.name.span);
}

}  // namespace arche
