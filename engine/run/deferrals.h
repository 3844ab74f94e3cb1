// The messages that a part's states have deferred. Each kind has a list of its own, so that finding the oldest which
// may be offered again takes no longer for the many that may not.
#pragma once

#include <algorithm>

#include "engine/run/state.h"

namespace arche {

class Deferrals {
 public:
  explicit Deferrals(RunState& state) : state_(state) {}

  void put(const PartState& part, Index event, Index message) {
    std::vector<Deferral>& deferrals = state_.pendingOf(part).deferrals;
    auto kind = std::ranges::find(deferrals, message, &Deferral::message);
    Deferral& deferral = kind != deferrals.end() ? *kind : deferrals.emplace_back(Deferral{message});
    state_.events.append(deferral.events, event);
    ++deferral.count;
    std::vector<std::int64_t>& orders = state_.pending.deferralOrders;
    if (orders.size() <= event) orders.resize(std::size_t{event} + 1);
    orders[event] = ++state_.pending.lastDeferral;
  }

  // Takes the oldest event that `isWanted`, among the kinds of message that `isWantedKind`; or gives kNone.
  template <typename KindPredicate, typename Predicate>
  Index takeOldest(const PartState& part, KindPredicate isWantedKind, Predicate isWanted) {
    const std::vector<std::int64_t>& orders = state_.pending.deferralOrders;
    Deferral* oldestKind = nullptr;
    Index oldest = kNone;
    Index beforeOldest = kNone;
    for (Deferral& deferral : state_.pendingOf(part).deferrals) {
      if (deferral.count == 0 || !isWantedKind(deferral.message)) continue;
      Index previous = kNone;
      Index event = deferral.events.first;
      while (event != kNone && !isWanted(state_.events[event]))
        previous = std::exchange(event, state_.events[event].next);
      if (event == kNone || (oldest != kNone && orders[oldest] < orders[event])) continue;
      oldestKind = &deferral;
      oldest = event;
      beforeOldest = previous;
    }
    if (oldestKind == nullptr) return kNone;
    --oldestKind->count;
    return state_.events.takeAfter(oldestKind->events, beforeOldest);
  }

  template <typename KindPredicate>
  Index takeOldest(const PartState& part, KindPredicate isWantedKind) {
    return takeOldest(part, isWantedKind, [](const Event& /*event*/) { return true; });
  }

 private:
  RunState& state_;
};

}  // namespace arche
