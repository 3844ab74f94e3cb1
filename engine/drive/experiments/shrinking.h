// Makes a failing run simpler. Its inputs, its faults, and each loss, duplicate and jitter of its links become entries
// of one list, from which all are removed that the failure can do without.
#pragma once

#include <cstddef>
#include <functional>

#include "engine/drive/experiments/case_runner.h"

namespace arche {

struct Shrunk {
  SavedInputs inputs;
  std::size_t entriesBefore = 0;
  std::size_t entriesLeft = 0;
  Index runs = 0;
  // Without any one entry, the same check no longer fails. False when the limit on runs came first.
  bool isMinimal = false;
};

// `failed` is a result of `runner`'s. `goesOn` hears how it stands before each run. Throws a Refusal for a failure that
// cannot be made again from a list.
Shrunk shrink(const CaseRunner& runner, const CaseResult& failed, const std::function<bool(const Shrunk&)>& goesOn);

}  // namespace arche
