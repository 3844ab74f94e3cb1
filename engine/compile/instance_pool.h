// Lets many set-ups of one model share a Program. Most settings only change first values, and such a set-up is kept as
// the few slots in which it differs. Some also change an array of parts, a latency or the network's equations, and
// those get a Program of their own.
//
// Each set-up is built in full and then compared with those so far. That costs more than patching a slot, but the pool
// need not know what a param may decide, so it stays right as the language grows.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "engine/compile/model.h"
#include "engine/program/data_changes.h"

namespace arche {

class InstancePool {
 public:
  struct Entry {
    Index instance = kNone;
    DataChanges changes;  // to that instance's data
  };

  // The instance must have no errors. It is kept only when no earlier one has its structure.
  Entry add(Instance instance);

  // Add no code to these until the last `add`, or they would no longer match.
  std::vector<Instance>& instances() { return instances_; }

 private:
  std::vector<Instance> instances_;
  std::unordered_map<std::string, Index> byStructure_;
};

}  // namespace arche
