// The platform's tables, numbered for a run. It is constant, and part of the Executable.
#pragma once

#include <span>
#include <vector>

#include "engine/base/random.h"
#include "engine/program/fault.h"
#include "engine/run/event.h"

namespace arche {

// An activity is something that can want a core: a thread, a part's other jobs, or a part's `main`. The threads come
// first, under their own numbers, and then the two of each timed part.
struct ActivityRow {
  Index part = kNone;
  Index cpu = kNone;
  Index core = kNone;  // that it is pinned to, among its CPU's
};

struct PlatformMap {
  explicit PlatformMap(const Program& program);

  // For a part that takes time.
  [[nodiscard]] Index activityOf(Index part, TaskKind task) const {
    return threadCount + 2 * timedRowOf[part] + static_cast<Index>(task);
  }
  [[nodiscard]] TaskKind taskOf(Index activity) const {
    return activity < threadCount ? TaskKind::Job : static_cast<TaskKind>((activity - threadCount) % 2);
  }
  [[nodiscard]] std::span<const Index> threadsOf(Index part) const;

  // A lane is what a schedule draws on a line of its own: each core, then each thread, then each channel.
  [[nodiscard]] Index threadLane(Index thread) const { return firstCores.back() + thread; }
  [[nodiscard]] Index channelLane(Index channel) const { return threadLane(threadCount) + channel; }
  [[nodiscard]] Index laneCount() const { return channelLane(firstChannels.back()); }

  Index threadCount = 0;
  std::vector<ActivityRow> activities;
  std::vector<Index> timedRowOf;         // of each part, if the platform exists
  std::vector<ExecutionTime> stepWcets;  // of each thread's function
  // These have one more at the end.
  std::vector<Index> firstCores{0};     // of each CPU
  std::vector<Index> firstChannels{0};  // of each bus
  std::vector<Index> firstFrames{0};    // of each bus
  std::vector<std::vector<FaultInput>> faultChoices;

 private:
  std::vector<Index> threadsByPart_;
};

// No time, for a function that has none.
ExecutionTime findWcet(const TimedPart& timed, Index function);
// `data` is the run's.
inline Time draw(const ExecutionTime& time, Slot* data) {
  return time.least == time.most ? time.least : time.least + random::upTo(data[time.stream], time.most - time.least);
}

}  // namespace arche
