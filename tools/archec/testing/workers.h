// Runs many cases on several threads, and hands their results over in one fixed order, so that no output depends on
// `--jobs`.
#pragma once

#include <cstdint>
#include <functional>

#include "engine/drive/harness.h"

namespace arche {

using NumberedRun = std::function<CaseResult(std::uint64_t number, const GoesOn& goesOn)>;
using TakeResult = std::function<void(const CaseResult& result)>;

// Those that this process may use.
Index availableCores();

// Does the runs from 0 to `count` - 1, with progress on a terminal. `take` is called by one thread at a time.
// It stops early after Ctrl-C, or to throw on what either function threw. With one job it starts no thread.
void runInOrder(std::uint64_t count, Index jobs, const NumberedRun& run, const TakeResult& take);

}  // namespace arche
