// Events in order of time, then of scheduling.
//
// Events of one time are gathered in batches, found by a small cache, and the batches wait in a radix queue: a batch's
// bucket is the highest 6-bit digit in which its time differs from the present instant. Batches of one time always
// share a bucket, buckets are first in, first out, and only the newest batch of a time is in the cache. So ties need
// no sequence number, and scheduling needs no search.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// What `subject` and `detail` hold is given for each.
enum class Happening : std::uint8_t {
  Arrival,       // route, payload
  ReplyArrival,  // the route it goes back along, payload
  Injection,     // port, payload
  Timeout,       // transition, the count of entries of the state in `message`
  StartMachine,
  StartMain,
  ResumeJob,     // -, body
  ResumeMain,    // -, body
  Release,       // thread
  Step,          // thread
  GotoFromMain,  // state, body
  When,
};

struct Event {
  Time time = 0;
  Happening what = Happening::When;
  Index part = kNone;
  Index subject = kNone;
  Index detail = kNone;
  Index message = kNone;
  Index next = kNone;

  [[nodiscard]] bool isMessage() const { return what <= Happening::Injection; }
};

// A first-in, first-out list, threaded through the events themselves.
struct EventList {
  Index first = kNone;
  Index last = kNone;

  [[nodiscard]] bool empty() const { return first == kNone; }
};

class Queue {
 public:
  Event& operator[](Index event) { return events_[event]; }
  const Event& operator[](Index event) const { return events_[event]; }

  // Events that are scheduled, waiting for a part, or being handled.
  [[nodiscard]] Index size() const { return size_; }

  // Stores an event without scheduling it. This may move the others.
  [[gnu::always_inline]] Index create(const Event& event) {
    ++size_;
    if (free_ == kNone) [[unlikely]]
      addFreeEvent();
    const Index index = free_;
    free_ = events_[index].next;
    events_[index] = event;
    return index;
  }

  void release(Index event) {
    --size_;
    events_[event].next = free_;
    free_ = event;
  }

  void append(EventList& list, Index event) {
    events_[event].next = kNone;
    (list.empty() ? list.first : events_[list.last].next) = event;
    list.last = event;
  }

  Index takeFirst(EventList& list) {
    const Index event = list.first;
    list.first = events_[event].next;
    return event;
  }

  // The event's time is not before that of the last one taken.
  [[gnu::always_inline]] void schedule(Index event) {
    const Time time = events_[event].time;
    if (time == instant_) return append(present_, event);
    Index& newest = newestBatches_[cacheLineOf(time)];
    if (batches_[newest].time != time) newest = addBatch(time);
    append(batches_[newest].events, event);
  }

  // kNever when nothing is scheduled.
  [[nodiscard]] Time nextTime() const {
    if (hasPresent()) return instant_;
    return usedLevels_ == 0 ? kNever : buckets_[firstBucket()].earliest;
  }

  // Makes the events of `nextTime` the present ones.
  void openNextInstant();
  [[nodiscard]] bool hasPresent() const { return !present_.empty(); }
  [[nodiscard]] const Event& nextPresent() const { return events_[present_.first]; }
  Index takePresent() { return takeFirst(present_); }

  // Releases the future events that `isVoid` picks.
  void discard(const std::function<bool(const Event&)>& isVoid);

  // Calls `visit` on every stored event, in no particular order.
  template <typename Visitor>
  void forEach(Visitor visit) const {
    std::vector<bool> isFree(events_.size());
    for (Index event = free_; event != kNone; event = events_[event].next) isFree[event] = true;
    for (Index event = 0; event < events_.size(); ++event) {
      if (!isFree[event]) visit(events_[event]);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return events_.size() * sizeof(Event) + batches_.size() * sizeof(Batch); }

 private:
  static constexpr unsigned kDigitBits = 6;
  static constexpr unsigned kDigits = 1U << kDigitBits;
  static constexpr unsigned kLevels = 9;
  static_assert(kNever >> (kLevels * kDigitBits) == 0);
  static constexpr unsigned kCacheBits = 8;

  struct Batch {
    Time time = -1;  // while it is unused
    EventList events;
    Index next = kNone;
  };

  struct Bucket {
    Index first = kNone;  // batches
    Index last = kNone;
    Time earliest = 0;
  };

  // Multiplying spreads round times evenly.
  static unsigned cacheLineOf(Time time) { return static_cast<std::uint32_t>(time) * 0x9E3779B1U >> (32 - kCacheBits); }

  [[nodiscard]] unsigned firstBucket() const {
    const auto level = static_cast<unsigned>(std::countr_zero(usedLevels_));
    return level * kDigits + static_cast<unsigned>(std::countr_zero(usedDigits_[level]));
  }

  void addFreeEvent();
  Index addBatch(Time time);
  void file(Index batch);
  void releaseBatch(Index batch);

  std::vector<Event> events_;
  Index free_ = kNone;
  Index size_ = 0;
  Time instant_ = 0;
  EventList present_;
  std::vector<Batch> batches_ = std::vector<Batch>(1);
  Index freeBatch_ = 0;
  unsigned usedLevels_ = 0;
  std::array<std::uint64_t, kLevels> usedDigits_{};
  std::array<Index, 1U << kCacheBits> newestBatches_{};
  std::array<Bucket, std::size_t{kLevels} * kDigits> buckets_{};
};

}  // namespace arche
