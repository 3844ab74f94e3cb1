// The clock, what is to happen when, and the waits of tasks. It also keeps the budgets that stop a model from hanging
// the run: an instant that never ends, or a queue that grows without bound, ends the run with an error.
#pragma once

#include <utility>

#include "engine/base/limits.h"
#include "engine/run/executable.h"
#include "engine/run/tracer.h"

namespace arche {

// Whether the event's moment has passed: its state has been left, or its task no longer waits for it. Such an event
// stays in the queue, since taking it out would need a search.
bool isCancelled(const RunState& state, const Event& event);
inline bool isCancelled(const PartState& part, event::ThreadRelease release) { return release.life != part.life; }

class Scheduler {
 public:
  Scheduler(const Executable& executable, RunState& state, Tracer& tracer)
      : executable_(executable), state_(state), tracer_(tracer), prefetches_(state.parts.size() > kMostCachedParts) {}

  [[nodiscard]] StepSink* steps() const { return tracer_.steps(); }
  // Moves the clock on, and gives the instant a fresh budget.
  void beginInstant(Time time);
  // Counts a step against that budget. Whatever can go round in a cycle without time passing must count.
  void countStep(Index part) {
    if (--state_.budgets.instantSteps < 0) [[unlikely]]
      watchInstant(part);
  }

  // Events of one time happen in the order that they were scheduled.
  template <typename Kind>
  [[gnu::always_inline]] void schedule(Time time, Index part, const Kind& what) {
    if (state_.events.size() >= state_.budgets.nextSweep) [[unlikely]]
      sweep(part);
    const Index event = state_.events.create(part, what);
    state_.queue.schedule(state_.events, event, time);
    if (steps() != nullptr) [[unlikely]]
      steps()->scheduled(event);
  }
  // Events that are not scheduled yet, ahead of all that is left of this instant.
  void scheduleFirst(EventList events);
  // Cores and buses choose what comes next when nothing else is left of this instant.
  void askForChoice() { state_.platform.isChoiceDue = true; }
  // The next event of the present instant. Whoever takes it must release it in the end.
  Index takeNext();

  // Makes a task wait, with its suspended `body`.
  void waitUntil(PartState& part, TaskKind kind, Index body, Time time);
  // For a wait that no Resume event ends.
  static void waitFor(WaitReason reason, Task& task, Index body);
  // Gives another end to a task's wait for a delay.
  void moveWait(PartState& part, TaskKind kind, Time time);
  // Ends a task's wait, at its time or before, and gives its body.
  static Index endWait(Task& task);

 private:
  // An instant's last steps are watched, to name the parts that keep it going.
  static constexpr std::int64_t kWatchedSteps = 10'000;
  // So many stay in a processor's nearest cache, where asking for them early only takes time.
  static constexpr std::size_t kMostCachedParts = 256;

  void watchInstant(Index part);
  void sweep(Index part);
  [[noreturn]] void endForFullQueue(Index part);

  const Executable& executable_;
  RunState& state_;
  Tracer& tracer_;
  bool prefetches_;
};

}  // namespace arche
