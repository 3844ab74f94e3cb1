// The time of expiry is handed in and nothing here touches the bus, so every rule can be tested without waiting.
// Silence is timed by the host's clock, since a paused world must not keep a command alive.
#include "tools/webots/session/lease.h"

#include <ctime>

namespace arche::phoxal {

HostTime hostTime() {
#ifdef CLOCK_BOOTTIME
  constexpr clockid_t kClock = CLOCK_BOOTTIME;
#else
  constexpr clockid_t kClock = CLOCK_MONOTONIC;
#endif
  timespec now{};
  if (clock_gettime(kClock, &now) != 0) return std::nullopt;
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

void FixedSourceLease::follow(const ReadyChanges& ready) {
  hasOverflowed_ |= ready.someWereLost;
  for (const auto& [producer, isReady] : ready.changes) {
    if (!isReady) {
      ready_.erase(producer);
      if (active_ == producer) active_.reset();
    } else if (ready_.size() < kMostProducers || ready_.contains(producer)) {
      ready_.insert(producer);
    } else {
      hasOverflowed_ = true;
    }
    if (!active_ || !isOnlyReady(*active_)) held_.reset();
  }
  if (hasOverflowed_) held_.reset();
}

FixedSourceLease::Verdict FixedSourceLease::offer(const Setpoint& setpoint) {
  const Id& sender = setpoint.source.producer;
  if (setpoint.source.participant != participant_) return Verdict::WrongParticipant;
  if (hasOverflowed_) return Verdict::ReadyStateOverflow;
  if (ready_.empty()) return Verdict::SourceAbsent;
  if (!isOnlyReady(sender) || (active_ && active_ != sender)) return Verdict::SourceConflict;
  if (active_ && setpoint.sequence <= lastSequence_) return Verdict::StaleSequence;
  active_ = sender;
  lastSequence_ = setpoint.sequence;
  held_ = setpoint.command;
  heldSince_ = setpoint.arrival;
  return Verdict::Accepted;
}

void FixedSourceLease::expire(HostTime now) {
  if (!now || !heldSince_ || *now - *heldSince_ >= longestSilence_) held_.reset();
}

}  // namespace arche::phoxal
