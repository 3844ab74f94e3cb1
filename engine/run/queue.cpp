// The radix queue's upkeep, which happens once for each batch and not for each event.
#include "engine/run/queue.h"

#include <algorithm>
#include <utility>

namespace arche {

[[gnu::noinline]] Index Queue::addBatch(Time time) {
  if (freeBatch_ == kNone) [[unlikely]] {
    freeBatch_ = sizeOf(batches_);
    batches_.emplace_back();
  }
  const Index batch = freeBatch_;
  freeBatch_ = batches_[batch].next;
  batches_[batch] = {time};
  // An unused batch may still be in the cache, but only the line of its new time can match it.
  putInBucket(batch);
  return batch;
}

void Queue::putInBucket(Index batch) {
  const Time time = batches_[batch].time;
  const unsigned level =
      static_cast<unsigned>(63 - std::countl_zero(static_cast<std::uint64_t>(time ^ instant_))) / kDigitBits;
  const unsigned digit = static_cast<unsigned>(time >> (level * kDigitBits)) % kDigits;
  Bucket& bucket = buckets_[level * kDigits + digit];
  batches_[batch].next = kNone;
  if (bucket.first == kNone) {
    bucket = {batch, batch, time};
    usedDigits_[level] |= std::uint64_t{1} << digit;
    usedLevels_ |= 1U << level;
  } else {
    batches_[std::exchange(bucket.last, batch)].next = batch;
    bucket.earliest = std::min(bucket.earliest, time);
  }
}

void Queue::releaseBatch(Index batch) {
  batches_[batch].time = -1;
  batches_[batch].next = std::exchange(freeBatch_, batch);
}

void Queue::openNextInstant(EventPool& pool) {
  // The first bucket holds the earliest time.
  const unsigned first = firstBucket();
  std::uint64_t& digits = usedDigits_[first / kDigits];
  digits &= digits - 1;
  if (digits == 0) usedLevels_ &= usedLevels_ - 1;
  instant_ = buckets_[first].earliest;

  // Its batches of that time become present. The others are nearer to the new instant, so they go to finer buckets.
  for (Index next = std::exchange(buckets_[first].first, kNone); next != kNone;) {
    const Index batch = std::exchange(next, batches_[next].next);
    if (batches_[batch].time != instant_) {
      putInBucket(batch);
      continue;
    }
    pool.append(present_, batches_[batch].events);
    releaseBatch(batch);
  }
}

void Queue::discard(EventPool& pool, const std::function<bool(const Event&)>& isCancelled) {
  usedLevels_ = 0;
  usedDigits_ = {};
  for (Bucket& bucket : buckets_) {
    for (Index next = std::exchange(bucket.first, kNone); next != kNone;) {
      const Index batch = std::exchange(next, batches_[next].next);
      EventList events = std::exchange(batches_[batch].events, {});
      while (!events.empty()) {
        const Index event = pool.takeFirst(events);
        isCancelled(pool[event]) ? pool.release(event) : pool.append(batches_[batch].events, event);
      }
      batches_[batch].events.empty() ? releaseBatch(batch) : putInBucket(batch);
    }
  }
}

void Queue::forEach(const EventPool& pool, const std::function<void(Time, const Event&)>& visit) const {
  pool.forEach(present_, [&](const Event& event) { visit(instant_, event); });
  for (const Bucket& bucket : buckets_) {
    for (Index batch = bucket.first; batch != kNone; batch = batches_[batch].next) {
      pool.forEach(batches_[batch].events, [&](const Event& event) { visit(batches_[batch].time, event); });
    }
  }
}

}  // namespace arche
