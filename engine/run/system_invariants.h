// Tests the invariants that a model declares, in every run of it. Each time that one turns false, that is an error.
// A model with none never comes here.
#pragma once

#include "engine/run/watchlist.h"

namespace arche {

class SystemInvariants {
 public:
  explicit SystemInvariants(const Program& program);

  // Takes the place of the kernel's own `advance`.
  Progress advance(Run& run, Time until, TraceSink* sink, std::int64_t workLimit);
  [[nodiscard]] std::size_t bytes() const;

 private:
  class Watcher;

  struct Standing {
    const Invariant* declared = nullptr;
    Monitor monitor;
    bool isBroken = false;
  };

  static void test(Standing& standing, Run& run, TraceSink* sink, const Touched& touched);

  Watchlist<Standing> standings_;
  bool readsNetwork_ = false;
  // When to test next, if no event comes first. It is kept, so that where a run pauses has no bearing on it.
  Time nextLook_ = kNever;
};

}  // namespace arche
