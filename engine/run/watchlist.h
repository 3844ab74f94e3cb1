// Conditions that are being followed, sorted by the part whose events can change each. A step or an instant then costs
// only what its own parts' conditions do, however many there are in all.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/run/evaluation.h"

namespace arche {

// `Watched` has a Monitor, named `monitor`. A `test` takes one, and says whether it is to leave the list.
template <typename Watched>
class Watchlist {
 public:
  void add(Watched watched) {
    all_.insert(std::ranges::upper_bound(all_, kChangerOf(watched), {}, kChangerOf), std::move(watched));
  }

  // Tests those that read this part alone.
  template <typename Test>
  void afterStepOf(Index part, Test test) {
    const auto testOwn = [&](Watched& watched) {
      return watched.monitor.condition().onlyPart == part && test(watched);
    };
    testChangedBy(part, testOwn);
    testChangedBy(kNone, testOwn);
  }

  // Tests those that may have changed.
  template <typename Test>
  void afterInstant(const Touched& touched, Test test) {
    if (touched.isAll) return testAll(test);
    for (const Index part : touched.parts) testChangedBy(part, test);
    testChangedBy(kNone, test);
  }

  template <typename Test>
  void testAll(Test test) {
    std::erase_if(all_, test);
  }

  void clear() { all_.clear(); }
  [[nodiscard]] const std::vector<Watched>& all() const { return all_; }

 private:
  static constexpr auto kChangerOf = [](const Watched& watched) { return watched.monitor.condition().changer; };

  template <typename Test>
  void testChangedBy(Index part, Test test) {
    auto next = std::ranges::lower_bound(all_, part, {}, kChangerOf);
    while (next != all_.end() && kChangerOf(*next) == part) next = test(*next) ? all_.erase(next) : next + 1;
  }

  std::vector<Watched> all_;
};

}  // namespace arche
