// Who may command an actuator: one named participant, while exactly one of its processes is Ready and keeps talking.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/webots/session/wire.h"

namespace arche::phoxal {

constexpr std::size_t kMostProducers = 16;

// The machine's own time, which goes on through a suspend. Empty when the clock cannot be read.
using HostTime = std::optional<std::chrono::nanoseconds>;
HostTime hostTime();

struct Setpoint {
  Source source;
  std::uint64_t sequence = 0;
  HostTime arrival;
  MotorCommand command;
};

struct ReadyChanges {
  struct Change {
    Id producer;
    bool isReady = false;
  };

  std::vector<Change> changes;  // in order
  bool someWereLost = false;
};

class FixedSourceLease {
 public:
  enum class Verdict : std::uint8_t {
    Accepted,
    WrongParticipant,
    ReadyStateOverflow,
    SourceAbsent,
    SourceConflict,
    StaleSequence,
  };

  FixedSourceLease(std::string participant, std::chrono::nanoseconds longestSilence)
      : participant_(std::move(participant)), longestSilence_(longestSilence) {}

  // Before each step: `follow`, `offer` each pending setpoint, `expire`, then act on `held`.
  void follow(const ReadyChanges& ready);
  // A rejection changes nothing.
  Verdict offer(const Setpoint& setpoint);
  void expire(HostTime now);
  [[nodiscard]] std::optional<MotorCommand> held() const { return held_; }

 private:
  [[nodiscard]] bool isOnlyReady(const Id& producer) const { return ready_.size() == 1 && ready_.contains(producer); }

  std::string participant_;
  std::chrono::nanoseconds longestSilence_;
  std::set<Id> ready_;
  bool hasOverflowed_ = false;  // for good, as who is Ready can no longer be known
  std::optional<Id> active_;
  std::uint64_t lastSequence_ = 0;  // of `active_`
  std::optional<MotorCommand> held_;
  HostTime heldSince_;
};

}  // namespace arche::phoxal
