// A Program made ready to run: its code decoded, and its ports and routes laid out to take less of the cache. Making
// one takes time in proportion to the Program, so every run of it shares one, whatever its seed or its thread.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "engine/program/program.h"
#include "engine/run/strings.h"
#include "engine/vm/interpreter.h"

namespace arche {

struct Executable {
  struct PortRow {
    Index data = 0;
    Index firstRoute = 0;
    Index routeCount = 0;
    Index firstOutlet = 0;
    std::span<const PortMessage> receives;
  };

  struct RouteRow {
    struct End {
      Index port = kNone;
      Index part = kNone;
    };

    std::array<End, 2> ends;  // the receiver's, then the sender's
    Time latency = 0;
    bool isRandom = false;  // one of its hops has jitter or loss

    [[nodiscard]] const End& destination(bool isReply) const { return ends[isReply ? 1 : 0]; }
  };

  // All that sending one message from one port needs, in one cache line. It is left empty for a sensor, and for a
  // port that has several routes or none.
  struct Outlet {
    RouteRow onlyRoute;
    Index route = kNone;  // the number of that
    Index record = 0;     // in the run's data
    Index message = kNone;
    Index size = 0;
  };

  // The Program must outlive it.
  explicit Executable(const Program& source);

  // The port's entry for a message that it receives, or null.
  [[nodiscard]] const PortMessage* listedAt(Index port, Index message) const {
    const std::span<const PortMessage> receives = ports[port].receives;
    const auto listed = std::ranges::find(receives, message, &PortMessage::message);
    return listed == receives.end() ? nullptr : &*listed;
  }

  const Program& program;
  vm::Interpreter interpreter;
  std::vector<PortRow> ports;
  std::vector<RouteRow> routes;
  std::vector<Outlet> outlets;
  StringNumbers strings;  // the Program's
};

}  // namespace arche
