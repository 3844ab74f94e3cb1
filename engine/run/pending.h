// What one part has outstanding: what its bodies wait for, the locks that they hold, the messages that its states have
// deferred, and its joins. Only a part whose component has any of these keeps one. The lists are short and keep their
// room, so a steady run allocates nothing.
#pragma once

#include <array>
#include <vector>

#include "engine/program/program.h"
#include "engine/run/event_pool.h"

namespace arche {

// Which body. A job has several at once while some are held at a `goto`.
struct Waiter {
  TaskKind task = TaskKind::Job;
  Index bodyBelow = kNone;
  Slot activation = 0;  // the innermost TypeScript that it is in

  [[nodiscard]] bool isSameBody(const Waiter& other) const {
    return task == other.task && bodyBelow == other.bodyBelow;
  }
};

// One arm of a wait. The arms of a `select` have the same number.
struct Wait {
  enum class Status : std::uint8_t {
    Open,
    Settled,     // it has its message or its lock, or its condition is to be tested
    Deadlocked,  // it would never have its lock
    Held,        // its body has gone on, with the lock
  };

  Slot number = 0;
  Waiter waiter;
  Awaitable::Kind kind = Awaitable::Kind::Message;
  Status status = Status::Open;
  bool repeats = false;  // each message settles a copy of it, and it stays open
  bool isTold = false;   // TypeScript has heard that it is settled
  Index arm = 0;
  Index member = kNone;
  Index message = kNone;
  Index awaitable = kNone;  // kNone in TypeScript
  Index firstPort = 0;
  Index endPort = 0;
  Index ticket = 0;        // which the reply to a `call` carries
  Index event = kNone;     // the message that has settled it
  Index body = kNone;      // when it is in bytecode that TypeScript called, where that is kept
  Time deadline = kNever;  // once it has been awaited

  [[nodiscard]] bool holdsLock() const {
    return kind == Awaitable::Kind::Lock && (status == Status::Settled || status == Status::Held);
  }
  [[nodiscard]] bool wantsLock() const { return kind == Awaitable::Kind::Lock && status == Status::Open; }
};

// The deferred messages of one kind, oldest first.
struct Deferral {
  Index message = kNone;
  Index count = 0;
  EventList events;
};

struct Pending {
  // The message that a task last took with `recv`, which it may reply to.
  struct Taken {
    event::Arrival arrival;
    Index element = kNone;  // if it waited on a whole array of ports
  };

  std::vector<Wait> waits;  // oldest first
  std::array<Taken, 2> taken;
  std::array<bool, 2> blocks{};  // each task holds a lock that the other waits for
  std::vector<Deferral> deferrals;
  std::vector<Index> doneStates;  // whose joins are yet to be tried, oldest first

  Taken& takenBy(TaskKind task) { return taken[static_cast<std::size_t>(task)]; }
  [[nodiscard]] const Taken& takenBy(TaskKind task) const { return taken[static_cast<std::size_t>(task)]; }
  [[nodiscard]] bool isBlocking(TaskKind task) const { return blocks[static_cast<std::size_t>(task)]; }

  // Every event that it keeps.
  template <typename Visitor>
  void forEachEvent(const EventPool& pool, Visitor visit) const {
    for (const Wait& wait : waits) {
      if (wait.event != kNone) visit(pool[wait.event]);
    }
    for (const Deferral& deferral : deferrals) pool.forEach(deferral.events, visit);
  }
};

struct PendingState {
  std::vector<Pending> parts;  // see `Executable::pendingRows`
  Slot lastWait = 0;
  std::int64_t endedWaits = 0;
  // By event, the order in which messages were deferred.
  std::vector<std::int64_t> deferralOrders;
  std::int64_t lastDeferral = 0;

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = deferralOrders.size() * sizeof(std::int64_t);
    for (const Pending& part : parts) sum += sizeof part + part.waits.size() * sizeof(Wait);
    return sum;
  }
};

}  // namespace arche
