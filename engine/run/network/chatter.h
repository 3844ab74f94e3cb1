// Notices a part whose `when` conditions change back and forth without pause, as a thermostat's do with no hysteresis.
// Finding each crossing would take a step for every nanosecond, so for a while they are only tested now and then.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/program/network.h"

namespace arche {

// How often a condition that chatters is tested.
inline Time chatterPeriod(const Network& network, Time now) {
  const Time step =
      network.step != 0 ? network.step : std::min(network.longestStep, std::max(kMillisecond, now / 1000));
  return std::max<Time>(1, step / 32);
}

// It has chattered within so many periods.
constexpr Time kChatterMemory = 32;

class Chatter {
 public:
  explicit Chatter(const Network& network) : network_(&network), histories_(network.watchers.size()) {}

  void noteChange(Index part, Time time) {
    // Late in a long run, a slow value takes more than a nanosecond to move by one rounding.
    const Time period = chatterPeriod(*network_, time);
    const Time noPause = network_->step != 0 ? std::min(2 * kMicrosecond, period) : 3 + time / (1000 * kSecond);
    History& history = histories_[numberOf(part)];
    const Time pause = time - history.last;
    // The way back across a limit may be much slower than the way over it.
    const bool goesOn = affects(part, time) || pause <= noPause || (history.lastPause <= noPause && pause < period);
    history = {time, pause, goesOn ? std::min(history.streak + 1, kStreak) : 0};
  }

  [[nodiscard]] bool affects(Index part, Time time) const {
    const History& history = histories_[numberOf(part)];
    return history.streak >= kStreak && time - history.last < kChatterMemory * chatterPeriod(*network_, time);
  }

 private:
  static constexpr Index kStreak = 8;

  struct History {
    Time last = 0;
    Time lastPause = kNever;
    Index streak = 0;
  };

  [[nodiscard]] std::size_t numberOf(Index part) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(network_->watchers, part) - network_->watchers.begin());
  }

  const Network* network_;
  std::vector<History> histories_;
};

}  // namespace arche
