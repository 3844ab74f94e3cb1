// Waits, cancelled events, and the limits on an instant and on the queue.
#include "engine/run/scheduler.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "engine/run/configuration.h"

namespace arche {
namespace {

// The paths of `parts`, each once, in declaration order.
std::string listParts(const Program& program, std::vector<Index> parts) {
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(program.parts[part].path);
  return listed(paths);
}

// Asks the processor to fetch a cache line. The address may lie outside any table, where a pointer must not be moved
// to.
[[gnu::always_inline]] inline void prefetchLine(const void* start, std::size_t line) {
  constexpr std::size_t kLineBytes = 64;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is read through it
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + line * kLineBytes));
}

// In a large model, each event is for a part that has left the nearest cache. Fetching it can overlap the events
// before. An event says where its part is, and the part where its data is, so each is asked for one event before the
// next.
[[gnu::always_inline]] inline void prefetchFor(const Executable& executable, const RunState& state, const Event& next) {
  const PartState& part = state.parts[next.part];
  for (std::size_t line = 0; line < 3; ++line) prefetchLine(state.dataOf(part), line);
  prefetchLine(executable.outlets.data() + part.firstOutlet, 0);
  if (next.next == kNone) return;
  const Event& second = state.events[next.next];
  for (std::size_t line = 0; line < 2; ++line) prefetchLine(&state.parts[second.part], line);
  if (second.next != kNone) prefetchLine(&state.events[second.next], 0);
}

bool isCancelledOtherwise(const RunState& state, const PartState& part, const Event& event) {
  if (const auto* release = event.as<event::ThreadRelease>()) return isCancelled(part, *release);
  if (const auto* deadline = event.as<event::Deadline>()) {
    const ThreadState& thread = state.threads[deadline->thread];
    return deadline->release != thread.releases || !thread.isUnfinished;
  }
  if (const auto* start = event.as<event::StartMachine>()) return start->life != part.life;
  const auto* start = event.as<event::StartMain>();
  return start != nullptr && start->life != part.life;
}

}  // namespace

bool isCancelled(const RunState& state, const Event& event) {
  const PartState& part = state.parts[event.part];
  if (const auto* resume = event.as<event::Resume>()) return resume->generation != part.task(resume->task).generation;
  const auto* timeout = event.as<event::Timeout>();
  if (timeout == nullptr) return isCancelledOtherwise(state, part, event);
  const Configuration configuration(state, part);
  return timeout->generation != static_cast<Index>(configuration.entryCount(timeout->state)) ||
         !configuration.active().has(timeout->state);
}

void Scheduler::beginInstant(Time time) {
  state_.now = time;
  state_.budgets.instantSteps =
      limits::kInstantSteps + limits::kInstantStepsPerPart * sizeOf(executable_.program.parts) - kWatchedSteps;
  state_.budgets.watchedParts.clear();
}

void Scheduler::scheduleFirst(EventList events) {
  if (state_.queue.hasPresent()) return state_.queue.putFirst(state_.events, events);
  while (!events.empty()) state_.queue.schedule(state_.events, state_.events.takeFirst(events), state_.now);
}

Index Scheduler::takeNext() {
  Queue& queue = state_.queue;
  const Index event = queue.takePresent(state_.events);
  if (prefetches_ && queue.hasPresent()) prefetchFor(executable_, state_, state_.events[queue.nextPresent()]);
  return event;
}

void Scheduler::waitUntil(PartState& part, TaskKind kind, Index body, Time time) {
  Task& task = part.task(kind);
  task.body = body;
  task.reason = WaitReason::Delay;
  schedule(time, part.index, event::Resume{kind, task.generation});
}

void Scheduler::waitFor(WaitReason reason, Task& task, Index body) {
  task.body = body;
  task.reason = reason;
}

void Scheduler::moveWait(PartState& part, TaskKind kind, Time time) {
  waitUntil(part, kind, endWait(part.task(kind)), time);
}

Index Scheduler::endWait(Task& task) {
  ++task.generation;
  task.reason = WaitReason::None;
  return std::exchange(task.body, kNone);
}

[[gnu::noinline]] void Scheduler::watchInstant(Index part) {
  state_.budgets.watchedParts.push_back(part);
  if (state_.budgets.instantSteps > -kWatchedSteps) return;
  tracer_.endRun(part,
                 concat("the instant at ", timeText(state_.now), " never ends: time does not pass in a cycle through ",
                        listParts(executable_.program, state_.budgets.watchedParts),
                        "; give the cycle a latency, a wait or an `after`"));
}

// A watchdog that is kicked often leaves a cancelled timeout behind each time. They must not count as load. Sweeping
// each time that the queue has doubled costs a fixed amount for each event.
[[gnu::noinline]] void Scheduler::sweep(Index part) {
  constexpr Index kFirstSweep = 4096;
  constexpr Index kSlack = limits::kQueuedEvents / 8;
  state_.queue.discard(state_.events, [this](const Event& event) { return isCancelled(state_, event); });
  state_.budgets.nextSweep = std::clamp(2 * state_.events.size(), kFirstSweep, limits::kQueuedEvents + kSlack);
  if (state_.events.size() > limits::kQueuedEvents) endForFullQueue(part);
}

void Scheduler::endForFullQueue(Index part) {
  // Count what waits for each part, to name those that have the most.
  std::vector<Index> counts(state_.parts.size());
  state_.queue.forEach(state_.events, [&](Time /*time*/, const Event& event) { ++counts[event.part]; });
  for (const PartState& each : state_.parts) {
    state_.events.forEach(each.mailbox.events(), [&](const Event& event) { ++counts[event.part]; });
    if (each.component->keepsPending())
      state_.pendingOf(each).forEachEvent(state_.events, [&](const Event& event) { ++counts[event.part]; });
  }
  for (const auto& [frozen, outage] : state_.platform.faults.outages) {
    state_.events.forEach(outage.held, [&](const Event& event) { ++counts[event.part]; });
  }
  const Index most = *std::ranges::max_element(counts);
  std::vector<Index> busiest;
  for (Index i = 0; i < counts.size(); ++i) {
    if (counts[i] > most / 10) busiest.push_back(i);
  }
  tracer_.endRun(
      part, concat("the queue has outgrown its limit of ", limits::kQueuedEvents, " events, waiting mostly for ",
                   listParts(executable_.program, busiest), "; send more slowly, or take less time over each message"));
}

}  // namespace arche
