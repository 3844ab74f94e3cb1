// Waits for something other than time: a message, the reply to a `call`, a condition or a lock. It says when one is
// settled and with what. Running the body that waits is for the caller (jobs.h).
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/run/deferrals.h"
#include "engine/run/processors.h"
#include "engine/run/scheduler.h"
#include "engine/run/state.h"

namespace arche {

// Whether the body is suspended in a way that the settling of its wait ends. One that spends time, or is held at a
// `goto`, hears of it when it next runs.
inline bool isAsleep(const PartState& part, const Waiter& waiter) {
  const Task& task = part.task(waiter.task);
  return task.body != kNone && (task.reason == WaitReason::Delay || task.reason == WaitReason::Signal) &&
         (waiter.task == TaskKind::Main || waiter.bodyBelow == part.job.heldAtGoto);
}

// A part tests the conditions of its job while it has one, and else those of its `main`.
inline bool isTested(const PartState& part, const Wait& wait) {
  return wait.kind == Awaitable::Kind::Condition && (wait.waiter.task == TaskKind::Job) == part.isBusy() &&
         isAsleep(part, wait.waiter);
}

class Waits {
 public:
  Waits(const Executable& executable, RunState& state, Scheduler& scheduler, Processors& processors,
        Deferrals& deferrals)
      : executable_(executable),
        program_(executable.program),
        state_(state),
        scheduler_(scheduler),
        processors_(processors),
        deferrals_(deferrals) {}

  // Begins a wait, or with a `number` adds an arm to one. An `element` that the port lacks stands for all of them.
  Wait& listen(const PartState& part, const Waiter& waiter, const Awaitable& awaited, Slot element, Slot number);
  // Settles the wait if it can be at once. If not, gives how much of its patience is left.
  std::optional<Time> await(PartState& part, Slot number, Time patience);
  // The arm that has settled it, else its first, else null.
  Wait* find(const PartState& part, Slot number);
  // Ends it, as Op::Take does. One that repeats gives up its oldest message, and goes on.
  std::optional<std::string> take(PartState& part, Slot number, std::span<Slot> result);
  // Gives false when the body does not hold it.
  bool unlock(PartState& part, const Waiter& waiter, Index lock);
  // Ends waits whose bodies will never ask for them, and frees their locks.
  template <typename Predicate>
  void drop(PartState& part, Predicate isDropped) {
    std::vector<Wait>& waits = state_.pendingOf(part).waits;
    for (std::size_t i = waits.size(); i-- > 0;) {
      if (isDropped(waits[i])) remove(part, i);
    }
    passLocksOn(part);
  }

  // Gives a message that has just arrived to the wait that it settles. Null when there is none.
  const Wait* offer(const PartState& part, Index event);
  [[nodiscard]] Index messageOf(const event::Arrival& arrival) const {
    return executable_.inlets[arrival.inlet].message;
  }
  // Whether it is the kind of reply that its `call` was for. Another kind is a message like any other.
  [[nodiscard]] bool isCalledFor(const event::Arrival& reply) const;
  // Whether `message` is what the sender of `request` waits for.
  [[nodiscard]] bool answersCall(const event::Arrival& request, Index message) const;

  // Settles the conditions that the part is to test now, and says whether there are any.
  bool settleConditions(const PartState& part);
  // For when a task has stopped. If that closes a cycle, the wait for a lock in it fails.
  void breakDeadlock(PartState& part, TaskKind stopped);

 private:
  [[nodiscard]] bool expects(Index port, Index ticket, Index message) const;
  [[nodiscard]] bool matches(const Wait& wait, const Event& event) const;
  bool takeQueued(PartState& part, Slot number);
  Wait& settle(const PartState& part, std::size_t position, Index event);
  void remove(const PartState& part, std::size_t position);

  // locks.cpp
  [[nodiscard]] const Wait* holderOf(const PartState& part, Index lock) const;
  void passLocksOn(PartState& part);
  void noteBlocking(const PartState& part);
  [[nodiscard]] Wait* lockThatStops(const PartState& part, TaskKind task) const;
  [[nodiscard]] std::string describeDeadlock(const PartState& part, const Wait& wait) const;

  const Executable& executable_;
  const Program& program_;
  RunState& state_;
  Scheduler& scheduler_;
  Processors& processors_;
  Deferrals& deferrals_;
};

}  // namespace arche
