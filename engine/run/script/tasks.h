// What a run keeps of its TypeScript between events. A task is one call of a TypeScript function from the bytecode.
#pragma once

#include <map>
#include <set>

#include "engine/base/basics.h"
#include "engine/script/memory.h"

namespace arche {

struct ScriptTasks {
  // A suspended body of bytecode that a task called.
  struct Held {
    Slot task = 0;
    Index function = kNone;
  };

  ScriptMemory memory;
  Slot lastTask = 0;
  Index underWay = 0;
  Index shortages = 0;  // of memory
  // These say what goes with a task when it ends early.
  std::map<Index, Held> held;
  std::map<Slot, Slot> callers;  // for a suspended task that another reached through bytecode, that other
  // The event that will resume each task which another could wake.
  std::map<Slot, Index> sleepers;
  Slot lastToSleep = 0;
  std::set<Index> notedStrays;  // places
};

}  // namespace arche
