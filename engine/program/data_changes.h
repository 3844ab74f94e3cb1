// How a run's first values differ from its Program's. With these, runs that start differently share one Program, and
// each takes only as much memory to describe as it has differences.
#pragma once

#include <span>
#include <vector>

#include "engine/program/program.h"

namespace arche {

struct DataChange {
  Index slot = 0;
  Slot value = 0;
};
using DataChanges = std::vector<DataChange>;

// The two have one length.
inline DataChanges changesBetween(std::span<const Slot> before, std::span<const Slot> after) {
  DataChanges changes;
  for (Index slot = 0; slot < after.size(); ++slot) {
    if (before[slot] != after[slot]) changes.push_back({slot, after[slot]});
  }
  return changes;
}

inline std::vector<Slot> startingData(const Program& program, const DataChanges& changes) {
  std::vector<Slot> data = program.data;
  for (const auto& [slot, value] : changes) data[slot] = value;
  return data;
}

}  // namespace arche
