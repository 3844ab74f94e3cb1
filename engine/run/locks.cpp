// Locks. A lock has no state of its own: it is held while a wait for it is settled or held, and the open ones are its
// queue. A part has two tasks, so a cycle of waits has one or two members.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/waits.h"

namespace arche {

const Wait* Waits::holderOf(const PartState& part, Index lock) const {
  for (const Wait& wait : state_.pendingOf(part).waits) {
    if (wait.holdsLock() && wait.member == lock) return &wait;
  }
  return nullptr;
}

// A free lock goes straight to its oldest waiter, so that the body which freed it cannot take it again first.
void Waits::passLocksOn(PartState& part) {
  if (part.component->locks.empty()) return;
  for (Wait& wait : state_.pendingOf(part).waits) {
    if (!wait.wantsLock() || holderOf(part, wait.member) != nullptr) continue;
    wait.status = Wait::Status::Settled;
    if (isAsleep(part, wait.waiter)) scheduler_.moveWait(part, wait.waiter.task, state_.now);
  }
  if (part.takesTime) noteBlocking(part);
}

// On a CPU, the holder of a lock is as urgent as whoever waits for it.
void Waits::noteBlocking(const PartState& part) {
  Pending& pending = state_.pendingOf(part);
  pending.blocks = {};
  for (const Wait& wait : pending.waits) {
    const Wait* holder = wait.wantsLock() ? holderOf(part, wait.member) : nullptr;
    if (holder != nullptr && holder->waiter.task != wait.waiter.task)
      pending.blocks[static_cast<std::size_t>(holder->waiter.task)] = true;
  }
  processors_.rankAgain(part);
}

bool Waits::unlock(PartState& part, const Waiter& waiter, Index lock) {
  const Wait* holder = holderOf(part, lock);
  if (holder == nullptr || holder->status != Wait::Status::Held || !holder->waiter.isSameBody(waiter)) return false;
  drop(part, [number = holder->number](const Wait& wait) { return wait.number == number; });
  return true;
}

// Null unless nothing but a lock can make the task go on. TypeScript may wait for several things at once.
Wait* Waits::lockThatStops(const PartState& part, TaskKind task) const {
  if (part.task(task).reason != WaitReason::Signal) return nullptr;
  Wait* first = nullptr;
  for (Wait& wait : state_.pendingOf(part).waits) {
    if (wait.waiter.task != task || wait.status == Wait::Status::Held || !isAsleep(part, wait.waiter)) continue;
    if (!wait.wantsLock()) return nullptr;
    if (first == nullptr) first = &wait;
  }
  return first;
}

void Waits::breakDeadlock(PartState& part, TaskKind stopped) {
  if (part.component->locks.empty()) return;
  // A `goto` in `main` waits for the job, as a lock would.
  const bool mainWaitsForJob = part.task(TaskKind::Main).reason == WaitReason::Transition;
  const TaskKind task = mainWaitsForJob ? TaskKind::Job : stopped;
  Wait* const wait = lockThatStops(part, task);
  if (wait == nullptr) return;
  const TaskKind holder = holderOf(part, wait->member)->waiter.task;
  if (holder != task && !mainWaitsForJob) {
    const Wait* further = lockThatStops(part, holder);
    if (further == nullptr || holderOf(part, further->member)->waiter.task != task) return;
  }
  wait->status = Wait::Status::Deadlocked;
  scheduler_.moveWait(part, task, state_.now);
}

std::string Waits::describeDeadlock(const PartState& part, const Wait& wait) const {
  const auto nameOfTask = [](TaskKind task) { return task == TaskKind::Main ? "main" : "the job"; };
  const std::vector<std::string>& locks = part.component->locks;
  const TaskKind task = wait.waiter.task;
  const std::string start =
      concat("deadlock, a cycle of waits: ", nameOfTask(task), " waits for the lock `", locks[wait.member], '`');
  const Wait* holder = holderOf(part, wait.member);
  if (holder == nullptr || holder->waiter.task == task) return start + ", which it holds itself; take a lock only once";
  const Wait* further = lockThatStops(part, holder->waiter.task);
  const std::string other = concat(start, ", which ", nameOfTask(holder->waiter.task), " holds while it waits for ");
  if (further == nullptr) return other + "its `goto`; move the `goto` out of the lock";
  return concat(other, "the lock `", locks[further->member], "`, which ", nameOfTask(task),
                " holds; take locks in one order everywhere");
}

}  // namespace arche
