// What a run keeps of its TypeScript between events. An activation is one call of a TypeScript function from the
// bytecode, from its start to its end; the prelude knows it by its number.
#pragma once

#include <map>
#include <set>

#include "engine/run/event.h"
#include "engine/script/memory.h"

namespace arche {

struct ScriptState {
  // A suspended body of bytecode that an activation called.
  struct Callee {
    Slot activation = 0;
    Index function = kNone;
  };

  // The task that an activation waits in.
  struct Sleeper {
    Index part = kNone;
    TaskKind task = TaskKind::Job;
  };

  ScriptMemory memory;
  Slot lastActivation = 0;
  Index underWay = 0;
  Index shortages = 0;  // of memory
  // These two say what goes with an activation when it ends early.
  std::map<Index, Callee> callees;   // by their place in the heap
  std::map<Slot, Slot> callers;      // for a suspended activation that another reached through bytecode, that other
  std::map<Slot, Sleeper> sleepers;  // those that another may wake early, by settling a promise
  std::set<Index> notedStrays;       // places
};

}  // namespace arche
