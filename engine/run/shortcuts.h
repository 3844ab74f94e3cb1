// A Program's tables again, laid out for handling events quickly. A run and its snapshots share one.
#pragma once

#include <vector>

#include "engine/program/program.h"
#include "engine/run/operations.h"
#include "engine/run/reactions.h"

namespace arche {

// What sending and arriving need of a Port, in less of the cache.
struct PortShortcut {
  Index part = kNone;
  Index data = 0;
  Index firstRoute = 0;
  Index routeCount = 0;
  const std::vector<PortMessage>* receives = nullptr;
  Index onlyPeer = kNone;  // the part at the end of its one route, if that has no jitter or loss
  Time latency = 0;        // of that route
};

struct Shortcuts {
  explicit Shortcuts(const Program& program);

  std::vector<Operation> operations;
  std::vector<PortShortcut> ports;
  std::vector<std::vector<LeafReactions>> reactions;  // for each component
};

}  // namespace arche
