#include "engine/compile/components/states.h"

#include <algorithm>
#include <map>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/components/components.h"

namespace arche {
namespace {

// The state that stands around the whole of `path`, if the path ends at `state`; else kNone.
Index startOfPath(const Machine& machine, const ComponentInfo& info, Index state, std::string_view path) {
  for (; state != kRootState; state = machine.states[state].parent) {
    const std::size_t dot = path.rfind('.');
    if (path.substr(dot + 1) != info.states[state]->name.text) return kNone;
    if (dot == std::string_view::npos) return machine.states[state].parent;
    path = path.substr(0, dot);
  }
  return kNone;
}

void addState(Unit& unit, ComponentInfo& info, Machine& machine, const StateDecl& decl, Index parent) {
  const Index index = sizeOf(machine.states);
  if (index > limits::kStates)
    unit.diagnostics.fatal(decl.name.span, concat("a machine may have ", limits::kStates, " states at most"));
  if (parent != kNone) {
    std::vector<Index>& namesakes = info.statesByName[decl.name.text];
    for (const Index other : namesakes) {
      if (machine.states[other].parent != parent) continue;
      return unit.diagnostics.error(decl.name.span,
                                    alreadyDeclared(unit, decl.name.text, info.states[other]->name.span));
    }
    namesakes.push_back(index);
  }
  machine.states.push_back({.kind = decl.kind, .parent = parent, .name = decl.name.text, .title = decl.title});
  info.states.push_back(&decl);

  Index firstChild = kNone;
  for (const StateDecl& child : decl.children) {
    const Index next = sizeOf(machine.states);
    addState(unit, info, machine, child, index);
    if (next == machine.states.size()) continue;
    if (machine.states[next].isHistory()) machine.states[index].histories.push_back(next);
    if (firstChild == kNone && !machine.states[next].isPseudo()) firstChild = next;
  }
  State& state = machine.states[index];
  state.end = sizeOf(machine.states);
  if (state.isPseudo()) return;
  if (firstChild == kNone) {
    state.kind = StateKind::Leaf;
  } else if (state.kind == StateKind::Parallel) {
    machine.hasRegions = true;
  } else {
    state.kind = StateKind::Compound;
    state.initial = firstChild;
  }
}

// Namesakes take on their parents' names until they differ.
void shortenNames(const ComponentInfo& info, Machine& machine) {
  for (const auto& entry : info.statesByName) {
    std::vector<std::pair<Index, Index>> unclear;  // each state, and the outermost that its name has so far
    unclear.reserve(entry.second.size());
    for (const Index state : entry.second) unclear.emplace_back(state, state);
    while (!unclear.empty()) {
      std::map<std::string, Index> uses;
      for (const auto& pair : unclear) ++uses[machine.states[pair.first].name];
      std::erase_if(unclear, [&](const auto& pair) {
        return uses[machine.states[pair.first].name] == 1 || machine.states[pair.second].parent == kRootState;
      });
      for (auto& [state, outermost] : unclear) {
        outermost = machine.states[outermost].parent;
        machine.states[state].name = joinPath(info.states[outermost]->name.text, machine.states[state].name);
      }
    }
  }
}

void checkState(Unit& unit, ComponentInfo& info, Machine& machine, Index index) {
  const StateDecl& decl = *info.states[index];
  State& state = machine.states[index];
  if ((state.isPseudo() || index == kRootState) && (decl.onEnter || decl.onExit)) {
    throw SourceError((decl.onEnter ? decl.onEnter : decl.onExit)->opening,
                      "only a state has `on-enter` and `on-exit`; move this into one");
  }
  if (state.isPseudo() && !decl.children.empty()) throw SourceError(decl.name.span, "a pseudostate holds no states");
  if (state.isHistory() && machine.states[state.parent].kind == StateKind::Leaf) {
    throw SourceError(decl.name.span,
                      "a history remembers the states beside it, and there are none; move it among them");
  }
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
  const Index words = (sizeOf(machine.states) + 63) / 64;
  machine.leaves.resize(words);
  Index leafCount = 0;
  for (Index i = 1; i < machine.states.size(); ++i) {
    if (machine.states[i].isHistory()) machine.states[i].memory = reserveData(unit, component, words, span);
    if (machine.states[i].kind != StateKind::Leaf) continue;
    machine.leaves[i / 64] |= static_cast<Slot>(std::uint64_t{1} << (i % 64));
    ++leafCount;
  }
  for (Index* set : {&machine.active, &machine.entering, &machine.shown, &machine.untested}) {
    *set = reserveData(unit, component, words, span);
  }
  machine.selected = reserveData(unit, component, machine.hasRegions ? leafCount : 1, span);
}

}  // namespace

Index findState(const Unit& unit, const ComponentInfo& info, const Name& name, Index scope) {
  const Machine& machine = unit.component(info).machine;
  if (!machine.exists())
    throw SourceError(name.span, concat(info.decl->name.text, " has no states; add a `states` block"));
  std::vector<std::pair<Index, Index>> matches;  // each state that fits, and the state around the path
  const auto namesakes = info.statesByName.find(std::string_view(name.text).substr(name.text.rfind('.') + 1));
  if (namesakes != info.statesByName.end()) {
    for (const Index state : namesakes->second) {
      if (const Index around = startOfPath(machine, info, state, name.text); around != kNone)
        matches.emplace_back(state, around);
    }
  }
  if (matches.size() == 1) return matches[0].first;
  for (Index around = scope; around != kNone; around = machine.states[around].parent) {
    const auto nearest = std::ranges::find(matches, around, &std::pair<Index, Index>::second);
    if (nearest != matches.end()) return nearest->first;
  }
  std::vector<std::string> names;
  names.reserve(matches.size());
  for (const auto& match : matches) names.push_back(machine.states[match.first].name);
  if (!names.empty()) throw SourceError(name.span, concat('`', name.text, "` fits ", listed(names), "; write which"));
  names = namesOf(machine.states);
  names.erase(names.begin());
  throw SourceError(name.span, withCure(concat("there is no state `", name.text, '`'), suggestion(name.text, names)));
}

void declareStates(Unit& unit, ComponentInfo& info) {
  const StateDecl& root = *info.decl->machine;
  Component& component = unit.component(info);
  Machine& machine = component.machine;
  addState(unit, info, machine, root, kNone);
  if (machine.states[kRootState].kind == StateKind::Leaf) {
    machine = {};
    return unit.diagnostics.error(root.name.span, "a machine needs at least one state; add `state Idle`");
  }
  machine.states[kRootState].name = "*";
  shortenNames(info, machine);
  for (Index i = 0; i < machine.states.size(); ++i)
    unit.diagnostics.attempt([&] { checkState(unit, info, machine, i); });
  layOut(unit, component, root.name.span);
}

}  // namespace arche
