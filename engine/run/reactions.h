// What each leaf of a machine does on a message or a timeout, worked out before the run. direct.cpp follows these.
#pragma once

#include <vector>

#include "engine/program/machine.h"

namespace arche {

// A state on a transition's way that has something to do, with the machine's sets of states while it does it.
struct Waypoint {
  Index state = kNone;
  Index body = kNone;
  bool hasEntryWork = false;
  Slot active = 0;
  Slot entering = 0;
};

// One transition, from one leaf.
struct Reaction {
  Index message = kNone;
  Index transition = kNone;
  Index action = kNone;
  bool isConditional = false;  // it has a guard, or is never taken
  bool isDirect = false;       // no choice or history is on its way, so what follows is known
  Slot activeInAction = 0;
  Slot activeAfter = 0;
  Slot newLeaf = 0;  // as a set; empty when the transition has no arrow
  std::vector<Waypoint> exits;
  std::vector<Waypoint> entries;
};

struct LeafReactions {
  std::vector<Reaction> toMessages;  // in the order that they are tried
  std::vector<Reaction> toTimeouts;
};

// A row for each state. There are none for a machine with regions, or with more states than a Slot has bits.
std::vector<LeafReactions> tabulateReactions(const Machine& machine);

}  // namespace arche
