// The jobs that wait for a busy part, in the order that they came. Any of them can be taken, not only the first, so
// that a part can pick out the message that it wants and leave the others in their places.
#pragma once

#include "engine/run/event_pool.h"

namespace arche {

class Mailbox {
 public:
  [[nodiscard]] bool empty() const { return list_.empty(); }
  [[nodiscard]] const EventList& events() const { return list_; }

  void put(EventPool& pool, Index event) { pool.append(list_, event); }

  // Takes the earliest event that `isWanted`, or gives kNone.
  template <typename Predicate>
  Index take(EventPool& pool, Predicate isWanted) {
    Index previous = kNone;
    for (Index event = list_.first; event != kNone; event = pool[event].next) {
      if (isWanted(pool[event])) return pool.takeAfter(list_, previous);
      previous = event;
    }
    return kNone;
  }
  Index takeFirst(EventPool& pool) {
    return take(pool, [](const Event& /*event*/) { return true; });
  }

 private:
  EventList list_;
};

}  // namespace arche
