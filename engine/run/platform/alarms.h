// For each core, when its activity will have spent its time or its slice. Every preemption moves one, so they are kept
// apart from the queue of events, which cannot move anything.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// A tournament: each node has the earlier of its two children, and the leaves are the cores.
class Alarms {
 public:
  explicit Alarms(Index cores) : leaves_(std::bit_ceil(cores)), nodes_(2 * std::size_t{leaves_}, kNever) {}

  // kNever when none is set.
  [[nodiscard]] Time earliest() const { return earliest_; }
  [[nodiscard]] Index earliestCore() const {
    Index node = 1;
    while (node < leaves_) node = 2 * node + (nodes_[std::size_t{2} * node] == earliest_ ? 0 : 1);
    return node - leaves_;
  }

  void set(Index core, Time time) {
    for (Index node = leaves_ + core; node > 1; node /= 2) {
      nodes_[node] = time;
      time = std::min(time, nodes_[node ^ 1U]);
    }
    earliest_ = time;
  }
  void clear(Index core) { set(core, kNever); }

 private:
  Time earliest_ = kNever;  // the root
  Index leaves_;
  std::vector<Time> nodes_;
};

}  // namespace arche
