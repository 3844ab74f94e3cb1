// Where events are kept, from when they are scheduled until they have been handled. The queue and the parts' mailboxes
// are lists threaded through the events themselves, so an event moves between them with no copy and no allocation.
#pragma once

#include <vector>

#include "engine/run/event.h"

namespace arche {

// First in, first out.
struct EventList {
  Index first = kNone;
  Index last = kNone;

  [[nodiscard]] bool empty() const { return first == kNone; }
};

class EventPool {
 public:
  const Event& operator[](Index event) const { return events_[event]; }

  Event& change(Index event) { return events_[event]; }

  // Events that are scheduled, waiting for a part, or being handled.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return events_.size() * sizeof(Event); }

  // This may move the other events in memory.
  template <typename Kind>
  [[gnu::always_inline]] Index create(Index part, const Kind& what) {
    if (free_ == kNone) [[unlikely]]
      grow();
    const Index index = free_;
    Event& event = events_[index];
    free_ = event.next;
    ++size_;
    event.part = part;
    event.what.emplace<Kind>(what);
    return index;
  }

  void release(Index event) {
    --size_;
    events_[event].next = free_;
    free_ = event;
  }

  void append(EventList& list, Index event) {
    events_[event].next = kNone;
    linkAtEnd(list) = event;
    list.last = event;
  }
  // `more` is not empty.
  void append(EventList& list, const EventList& more) {
    linkAtEnd(list) = more.first;
    list.last = more.last;
  }

  Index takeFirst(EventList& list) { return takeAfter(list, kNone); }
  // Takes the event that follows `previous`, or the first when that is kNone.
  Index takeAfter(EventList& list, Index previous) {
    Index& link = linkAfter(list, previous);
    const Index event = link;
    link = events_[event].next;
    if (previous != kNone && event == list.last) list.last = previous;
    return event;
  }

  template <typename Visitor>
  void forEach(const EventList& list, Visitor visit) const {
    for (Index event = list.first; event != kNone; event = events_[event].next) visit(events_[event]);
  }

 private:
  Index& linkAtEnd(EventList& list) { return list.empty() ? list.first : events_[list.last].next; }
  Index& linkAfter(EventList& list, Index previous) { return previous == kNone ? list.first : events_[previous].next; }

  [[gnu::noinline]] void grow() {
    free_ = sizeOf(events_);
    events_.emplace_back();
  }

  std::vector<Event> events_;
  Index free_ = kNone;
  Index size_ = 0;
};

}  // namespace arche
