// A state machine as tables. States are numbered in the order written, parents first, from the root at 0. So the
// states inside one are a range of numbers, entry goes upwards through a set of states and exit goes downwards.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/model_terms.h"
#include "engine/program/bytecode.h"
#include "engine/program/machine_tables.h"

namespace arche {

struct State {
  StateKind kind = StateKind::Leaf;
  Index parent = kNone;
  Index end = 0;          // one past the last state inside it
  Index initial = kNone;  // of a compound state
  Index onEnter = kNone;  // functions
  Index onExit = kNone;
  // Offsets in the part's data: how often a state with timers has been entered, and the leaves that a history
  // remembers.
  Index entryCount = kNone;
  Index remembered = kNone;
  bool startsTriggers = false;  // it has transitions other than on messages, which begin at its entry
  bool isFinal = false;
  std::vector<Index> transitions;  // from it, in the order written; the root's are those from `*`
  std::vector<Index> histories;    // its history children
  std::string name;                // the shortest that is unique in the machine
  std::string title;
  Index place = kNone;

  [[nodiscard]] bool isHistory() const { return kind == StateKind::ShallowHistory || kind == StateKind::DeepHistory; }
  [[nodiscard]] bool isPseudo() const { return kind == StateKind::Choice || isHistory(); }
};

enum class Trigger : std::uint8_t {
  Message,
  After,
  When,
  None,   // tested once, when its source is entered; or a pseudostate's branch
  Done,   // its source has reached a final state, in each region if it has several
  Never,  // something that the simulation does not fire
};

struct Transition {
  Trigger trigger = Trigger::None;
  Index message = kNone;
  Index source = kNone;
  Index target = kNone;  // kNone when it has no arrow
  Index domain = kNone;  // the active states inside this one exit
  Index guard = kNone;   // functions; a `when` has its condition here
  Index action = kNone;
  Index delayFunction = kNone;  // when the delay is more than a name or a constant
  Operand delay = 0;
  Index latch = kNone;        // in the part's data: whether a `when` has fired and still holds
  Index unsimulated = kNone;  // why it is never taken
  bool readsNetwork = false;  // a `when` whose time the solver finds
  bool defers = false;        // it stands for a `defer`, which ranks as the last transition of its state
  Index place = kNone;
  std::string triggerText;  // as written, for diagrams
  std::string guardText;
};

struct Machine {
  enum StateSets : Index { kActive, kEntering, kCurrentLeaves, kUntested, kStateSets };

  std::vector<State> states;  // empty when the component has no machine
  std::vector<Transition> transitions;
  bool hasRegions = false;
  // Offsets in the part's data. At `sets` lie kStateSets sets of states, and then the transitions under way.
  // run/configuration.h says what each is for.
  Index sets = 0;
  Index firings = 0;  // how often each transition has fired
  // With a pseudostate: the transitions that led to the branch under way, a bit each.
  Index approach = kNone;
  MachineTables tables;

  [[nodiscard]] bool exists() const { return !states.empty(); }
  [[nodiscard]] Index approachWords() const { return sizeOf(transitions) / 64 + 1; }
  [[nodiscard]] bool isBranch(Index transition) const { return states[transitions[transition].source].isPseudo(); }
  // The transitions from `*` start from each top-level state but a final one, which ends the machine.
  [[nodiscard]] bool standsForAny(Index state) const {
    return states[state].parent == kRootState && !states[state].isFinal;
  }
  [[nodiscard]] bool isInside(Index state, Index outer) const { return state > outer && state < states[outer].end; }

  // The innermost state that is not parallel and strictly contains both.
  [[nodiscard]] Index domainOf(Index source, Index target) const {
    if (source == kRootState) return kRootState;
    Index outer = states[source].parent;
    while (states[outer].kind == StateKind::Parallel || !isInside(target, outer)) outer = states[outer].parent;
    return outer;
  }
};

}  // namespace arche
