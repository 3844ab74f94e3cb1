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

#include "engine/run/event_pool.h"

namespace arche {

// It holds only the order. The events themselves are in the pool that each call is given.
class Queue {
 public:
  // The time is not before that of the last event taken.
  [[gnu::always_inline]] void schedule(EventPool& pool, Index event, Time time) {
    if (time == instant_) return pool.append(present_, event);
    Index& newest = newestBatches_[cacheLineOf(time)];
    if (batches_[newest].time != time) newest = addBatch(time);
    pool.append(batches_[newest].events, event);
  }

  // kNever when nothing is scheduled.
  [[nodiscard]] Time nextTime() const {
    if (hasPresent()) return instant_;
    return usedLevels_ == 0 ? kNever : buckets_[firstBucket()].earliest;
  }

  // Makes the events of `nextTime` the present ones, when there are no present ones left.
  void openNextInstant(EventPool& pool);
  [[nodiscard]] bool hasPresent() const { return !present_.empty(); }
  [[nodiscard]] Index nextPresent() const { return present_.first; }
  Index takePresent(EventPool& pool) { return pool.takeFirst(present_); }

  // These move events to the front of the present ones: some that are not scheduled, or those that `isEarly` picks.
  void putFirst(EventPool& pool, EventList events) {
    if (hasPresent()) pool.append(events, present_);
    present_ = events;
  }
  template <typename Predicate>
  void bringForward(EventPool& pool, Predicate isEarly) {
    EventList early;
    for (Index previous = kNone, event = present_.first; event != kNone;) {
      const Index next = pool[event].next;
      isEarly(pool[event]) ? pool.append(early, pool.takeAfter(present_, previous)) : void(previous = event);
      event = next;
    }
    putFirst(pool, early);
  }

  // Releases the future events that `isCancelled` picks.
  void discard(EventPool& pool, const std::function<bool(const Event&)>& isCancelled);

  // Visits every scheduled event. Those of one time come in their order, but the times come in no order.
  void forEach(const EventPool& pool, const std::function<void(Time, const Event&)>& visit) const;

  [[nodiscard]] std::size_t bytes() const { return batches_.size() * sizeof(Batch); }

 private:
  static constexpr unsigned kDigitBits = 6;
  static constexpr unsigned kDigits = 1U << kDigitBits;
  static constexpr unsigned kLevels = 11;
  static_assert(std::bit_width(static_cast<std::uint64_t>(kNever)) <= kLevels * kDigitBits);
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

  Index addBatch(Time time);
  void putInBucket(Index batch);
  void releaseBatch(Index batch);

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
