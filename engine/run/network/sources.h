// The values of the sources that can be pushed: each one's level, and the pulses that are on top of it for a while.
#pragma once

#include <vector>

#include "engine/program/network.h"

namespace arche {

class PushedSources {
 public:
  PushedSources(const Network& network, const Slot* startingData);

  // With kNever, for good.
  void push(Index source, double amount, Time until, Slot* data);
  [[nodiscard]] Time nextPulseEnd() const { return nextPulseEnd_; }
  // Gives the sources that have changed.
  std::vector<Index> endPulses(Time time, Slot* data);

 private:
  struct Pulse {
    Index source = kNone;
    double amount = 0;
    Time until = 0;
  };

  void store(Index source, Slot* data) const;

  const Network* network_;
  std::vector<double> levels_;
  std::vector<Pulse> pulses_;
  Time nextPulseEnd_ = kNever;
};

}  // namespace arche
