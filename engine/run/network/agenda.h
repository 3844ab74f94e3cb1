// A time for each island, and which is the earliest. It is a tournament tree, so changing one time costs a logarithm.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

class Agenda {
 public:
  explicit Agenda(Index islands) : leaves_(std::bit_ceil(islands)), times_(2 * leaves_, kNever) {}

  [[nodiscard]] Time earliest() const { return times_[1]; }
  // Of those that share the earliest time, the lowest.
  [[nodiscard]] Index firstIsland() const {
    Index node = 1;
    while (node < leaves_) node = 2 * node + (times_[2 * node] == times_[node] ? 0 : 1);
    return node - leaves_;
  }

  void set(Index island, Time time) {
    Index node = leaves_ + island;
    for (; node > 1 && times_[node] != time; node /= 2) {
      times_[node] = time;
      time = std::min(time, times_[node ^ 1U]);
    }
    times_[node] = time;
  }

 private:
  Index leaves_;
  std::vector<Time> times_;
};

}  // namespace arche
