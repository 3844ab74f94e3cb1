// Numbers the cores, the activities and the frames, and resolves the names in the fault blocks.
#include "engine/run/platform/platform_map.h"

#include <algorithm>

namespace arche {

PlatformMap::PlatformMap(const Program& program) : threadCount(sizeOf(program.threads)) {
  const Platform& platform = program.platform;
  for (const Thread& thread : program.threads) {
    threadsByPart_.push_back(sizeOf(activities));
    activities.push_back({thread.part, thread.cpu, thread.core});
  }
  std::ranges::stable_sort(threadsByPart_, {}, [this](Index thread) { return activities[thread].part; });
  if (!platform.exists) return;

  timedRowOf.assign(program.parts.size(), kNone);
  for (Index i = 0; i < platform.timedParts.size(); ++i) {
    const TimedPart& timed = platform.timedParts[i];
    timedRowOf[timed.part] = i;
    activities.insert(activities.end(), 2, {timed.part, timed.cpu});
  }
  for (const Thread& thread : program.threads) {
    const Index timed = timedRowOf[thread.part];
    stepWcets.push_back(timed == kNone ? ExecutionTime{} : findWcet(platform.timedParts[timed], thread.function));
  }
  for (const Cpu& cpu : platform.cpus) firstCores.push_back(firstCores.back() + cpu.cores);
  for (Index bus = 0; bus < platform.buses.size(); ++bus) {
    const auto end = std::ranges::upper_bound(platform.channels, bus, {}, &Channel::bus);
    firstChannels.push_back(static_cast<Index>(end - platform.channels.begin()));
    firstFrames.push_back(firstFrames.back() + sizeOf(platform.buses[bus].frames));
  }
  if (platform.faults.empty()) return;
  const Names names(program);
  for (const PlannedFault& fault : platform.faults) faultChoices.push_back(choicesOf(program, names, fault));
}

std::span<const Index> PlatformMap::threadsOf(Index part) const {
  return std::ranges::equal_range(threadsByPart_, part, {}, [this](Index thread) { return activities[thread].part; });
}

ExecutionTime findWcet(const TimedPart& timed, Index function) {
  const auto found = std::ranges::lower_bound(timed.wcets, function, {}, &FunctionWcet::function);
  return found == timed.wcets.end() || found->function != function ? ExecutionTime{} : found->time;
}

}  // namespace arche
