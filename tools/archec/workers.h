// Makes many runs on several threads, and hands their results over in one fixed order, so that no output depends on
// `--jobs`.
#pragma once

#include <cstdint>
#include <functional>

#include "engine/drive/core/driver.h"

namespace arche {

struct FinishedRun {
  bool hasPassed = true;
  std::function<void()> handOver;  // called in order, by one thread at a time
};
using NumberedRun = std::function<FinishedRun(std::uint64_t number, const GoesOn& goesOn)>;

// Those that this process may use.
Index availableCores();

// Does the runs from 0 to `count` - 1, with progress on a terminal.
// It stops early after Ctrl-C, or to throw on what a run threw. With one job it starts no thread.
void runInOrder(std::uint64_t count, Index jobs, const NumberedRun& run);

}  // namespace arche
