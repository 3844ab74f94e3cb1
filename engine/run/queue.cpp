#include "engine/run/queue.h"

#include <algorithm>
#include <utility>

namespace arche {

[[gnu::noinline]] void Queue::addFreeEvent() {
  free_ = sizeOf(events_);
  events_.emplace_back();
}

[[gnu::noinline]] Index Queue::addBatch(Time time) {
  if (freeBatch_ == kNone) [[unlikely]] {
    freeBatch_ = sizeOf(batches_);
    batches_.emplace_back();
  }
  const Index batch = freeBatch_;
  freeBatch_ = batches_[batch].next;
  batches_[batch] = {time};
  // An unused batch may still be in the cache, but only the line of its new time can match it.
  file(batch);
  return batch;
}

void Queue::file(Index batch) {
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

void Queue::openNextInstant() {
  if (hasPresent()) return;
  const unsigned first = firstBucket();
  std::uint64_t& digits = usedDigits_[first / kDigits];
  digits &= digits - 1;
  if (digits == 0) usedLevels_ &= usedLevels_ - 1;
  instant_ = buckets_[first].earliest;
  for (Index next = std::exchange(buckets_[first].first, kNone); next != kNone;) {
    const Index batch = std::exchange(next, batches_[next].next);
    if (batches_[batch].time != instant_) {
      file(batch);
      continue;
    }
    const EventList events = batches_[batch].events;
    (present_.empty() ? present_.first : events_[present_.last].next) = events.first;
    present_.last = events.last;
    releaseBatch(batch);
  }
}

void Queue::discard(const std::function<bool(const Event&)>& isVoid) {
  usedLevels_ = 0;
  usedDigits_ = {};
  for (Bucket& bucket : buckets_) {
    for (Index next = std::exchange(bucket.first, kNone); next != kNone;) {
      const Index batch = std::exchange(next, batches_[next].next);
      EventList events = std::exchange(batches_[batch].events, {});
      while (!events.empty()) {
        const Index event = takeFirst(events);
        isVoid(events_[event]) ? release(event) : append(batches_[batch].events, event);
      }
      batches_[batch].events.empty() ? releaseBatch(batch) : file(batch);
    }
  }
}

}  // namespace arche
