// Events in order of time, then of scheduling.
//
// It is a radix queue: an event's bucket is the highest 6-bit digit in which its time differs from the present
// instant. Events of one time always share a bucket and buckets are first in, first out, so ties need no sequence
// number, and scheduling is a few bit operations with no search.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/program/basics.h"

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
  Index create(const Event& event) {
    ++size_;
    if (free_ == kNone) {
      events_.push_back(event);
      return sizeOf(events_) - 1;
    }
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
  void schedule(Index event) {
    const Time time = events_[event].time;
    if (time == instant_) return append(present_, event);
    const unsigned level =
        static_cast<unsigned>(63 - std::countl_zero(static_cast<std::uint64_t>(time ^ instant_))) / kDigitBits;
    const unsigned digit = static_cast<unsigned>(time >> (level * kDigitBits)) % kDigits;
    Bucket& bucket = buckets_[level * kDigits + digit];
    if (bucket.events.empty()) {
      bucket.earliest = bucket.latest = time;
      usedDigits_[level] |= std::uint64_t{1} << digit;
      usedLevels_ |= 1U << level;
    } else {
      bucket.earliest = time < bucket.earliest ? time : bucket.earliest;
      bucket.latest = time > bucket.latest ? time : bucket.latest;
    }
    append(bucket.events, event);
  }

  // kNever when nothing is scheduled.
  [[nodiscard]] Time nextTime() const {
    if (!present_.empty()) return instant_;
    return usedLevels_ == 0 ? kNever : buckets_[firstBucket()].earliest;
  }

  Index takeNext() {
    if (present_.empty()) openNextInstant();
    return takeFirst(present_);
  }

  // Releases the future events that `isVoid` picks.
  template <typename Predicate>
  void discard(Predicate isVoid) {
    usedLevels_ = 0;
    usedDigits_ = {};
    for (Bucket& bucket : buckets_) {
      EventList events = bucket.events;
      bucket = {};
      while (!events.empty()) {
        const Index event = takeFirst(events);
        isVoid(events_[event]) ? release(event) : schedule(event);
      }
    }
  }

  // Calls `visit` on every stored event, in no particular order.
  template <typename Visitor>
  void forEach(Visitor visit) const {
    std::vector<bool> isFree(events_.size());
    for (Index event = free_; event != kNone; event = events_[event].next) isFree[event] = true;
    for (Index event = 0; event < events_.size(); ++event) {
      if (!isFree[event]) visit(events_[event]);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return events_.size() * sizeof(Event); }

 private:
  static constexpr unsigned kDigitBits = 6;
  static constexpr unsigned kDigits = 1U << kDigitBits;
  static constexpr unsigned kLevels = 9;
  static_assert(kNever >> (kLevels * kDigitBits) == 0);

  struct Bucket {
    EventList events;
    Time earliest = 0;
    Time latest = 0;
  };

  [[nodiscard]] unsigned firstBucket() const {
    const auto level = static_cast<unsigned>(std::countr_zero(usedLevels_));
    return level * kDigits + static_cast<unsigned>(std::countr_zero(usedDigits_[level]));
  }

  void openNextInstant() {
    const unsigned first = firstBucket();
    std::uint64_t& digits = usedDigits_[first / kDigits];
    digits &= digits - 1;
    if (digits == 0) usedLevels_ &= usedLevels_ - 1;
    Bucket& bucket = buckets_[first];
    EventList events = bucket.events;
    bucket.events = {};
    instant_ = bucket.earliest;
    if (bucket.latest == instant_) {
      present_ = events;
      return;
    }
    while (!events.empty()) schedule(takeFirst(events));
  }

  std::vector<Event> events_;
  Index free_ = kNone;
  Index size_ = 0;
  Time instant_ = 0;
  EventList present_;
  unsigned usedLevels_ = 0;
  std::array<std::uint64_t, kLevels> usedDigits_{};
  std::array<Bucket, std::size_t{kLevels} * kDigits> buckets_{};
};

}  // namespace arche
