// When a capability publishes. Webots samples only on whole steps, which sets the fastest that it can.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/base/basics.h"

namespace arche::webots {

class Cadence {
 public:
  Cadence(Time step, double publishHz, double samplingHz) {
    const Time asked = std::max<Time>(1, std::llround(1000 / samplingHz)) * kMillisecond;
    devicePeriod_ = (asked + step - 1) / step * step;
    period_ = std::max<Time>(std::llround(1e9 / publishHz), devicePeriod_);
  }

  [[nodiscard]] Time devicePeriod() const { return devicePeriod_; }
  [[nodiscard]] Time period() const { return period_; }

  // `now` is when the device was enabled, which is what Webots counts its samples from.
  void restart(Time now) { deadline_ = now + period_; }

  // True once for each deadline. Those that a long step passes over are not made up.
  bool takeTurn(Time now) {
    if (now < deadline_) return false;
    deadline_ += ((now - deadline_) / period_ + 1) * period_;
    return true;
  }

 private:
  Time devicePeriod_ = 0;
  Time period_ = 0;
  Time deadline_ = 0;
};

}  // namespace arche::webots
