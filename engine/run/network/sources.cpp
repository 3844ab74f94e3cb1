// A source's value is summed afresh at each change, since taking a pulse away again would leave a rounding error
// behind.
#include "engine/run/network/sources.h"

#include <algorithm>

namespace arche {

PushedSources::PushedSources(const Network& network, const Slot* startingData) : network_(&network) {
  for (const Source& source : network.sources) levels_.push_back(asFloat(startingData[source.slot]));
}

void PushedSources::push(Index source, double amount, Time until, Slot* data) {
  if (until == kNever) {
    levels_[source] += amount;
  } else {
    pulses_.push_back({source, amount, until});
    nextPulseEnd_ = std::min(nextPulseEnd_, until);
  }
  store(source, data);
}

std::vector<Index> PushedSources::endPulses(Time time, Slot* data) {
  std::vector<Index> changed;
  nextPulseEnd_ = kNever;
  for (const Pulse& pulse : pulses_) {
    if (pulse.until > time) nextPulseEnd_ = std::min(nextPulseEnd_, pulse.until);
    if (pulse.until <= time) changed.push_back(pulse.source);
  }
  std::erase_if(pulses_, [&](const Pulse& pulse) { return pulse.until <= time; });
  for (const Index source : changed) store(source, data);
  return changed;
}

void PushedSources::store(Index source, Slot* data) const {
  double value = levels_[source];
  for (const Pulse& pulse : pulses_) value += pulse.source == source ? pulse.amount : 0;
  data[network_->sources[source].slot] = floatSlot(value);
}

}  // namespace arche
