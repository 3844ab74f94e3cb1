// A Program made ready to run: its code decoded, and what a message needs at each end of its way gathered into one
// small row. Making one takes time in proportion to the Program, so every run of it shares one, whatever its seed or
// its thread.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/program/program.h"
#include "engine/run/network/network_map.h"
#include "engine/run/platform/platform_map.h"
#include "engine/run/strings.h"
#include "engine/vm/interpreter.h"
#include "engine/vm/network/compiled_steps.h"

namespace arche {

// One message at one port that it comes in by. The parts of a component share these.
struct Inlet {
  Index message = kNone;
  Index size = 0;
  // The rest is for a message that the port lists.
  Index record = kNone;     // in the part's data
  Index onReceive = kNone;  // functions
  Index handler = kNone;
  bool drives = false;  // it is an actuator's command
  bool mayBeDeferred = false;
  const PortMessage* listed = nullptr;
  vm::HotSpot* reaction = nullptr;  // see reaction_lowering.h; null where that is not for the part's machine
};

// Where one message on one route ends up, and how long that takes before any jitter.
struct Destination {
  Time latency = 0;
  Index part = kNone;
  Index port = kNone;
  Index inlet = kNone;
  Index route = kNone;
};

// One message at one port that it goes out by. Its destination is known beforehand only if there is just one, and
// no sensor, bus or chance has a say on the way.
struct alignas(32) Outlet {
  Destination destination;
  Index record = 0;  // in the run's data
  Index size = 0;

  [[nodiscard]] bool hasKnownDestination() const { return destination.route != kNone; }
};

class Executable {
 public:
  // What an outlet stands for.
  struct Sender {
    Index port = kNone;
    const PortMessage* listed = nullptr;
  };

  // The Program must outlive it.
  explicit Executable(const Program& source);

  [[nodiscard]] Index inletOf(Index port, Index message) const;
  // A reply goes along its route backwards.
  [[nodiscard]] Destination destinationOf(Index route, Index message, bool isReply) const;
  // Whether chance has a say on one of its hops.
  [[nodiscard]] bool isRandom(Index route) const { return routes_[route].isRandom; }

  const Program& program;
  vm::Interpreter interpreter;
  std::optional<vm::Interpreter> probingInterpreter;  // if any `when` reads the network
  mutable CompiledSteps compiledSteps;
  NetworkMap networkMap;
  PlatformMap platformMap;
  std::vector<Inlet> inlets;  // first one for each message, for the ports that do not list it
  std::vector<Outlet> outlets;
  std::vector<Sender> senders;      // beside `outlets`
  std::vector<Index> firstOutlets;  // of each part
  // For each part. They are empty when no part has any.
  std::vector<Index> pendingRows;
  std::vector<Index> firstTallies;  // and then the count of all
  Index pendingCount = 0;
  std::vector<std::vector<Index>> sharedVariables;  // of each component, if the Program has a script
  StringNumbers strings;                            // the Program's

 private:
  struct PortRow {
    Index part = kNone;
    Index firstInlet = 0;
    Index inletCount = 0;
  };
  struct RouteRow {
    Index from = kNone;
    Index to = kNone;
    Time latency = 0;
    bool isRandom = false;
  };

  void addInlets();
  void numberPendingAndTallies();
  void addOutlets(const Part& part, const PortDefinition& definition);

  std::vector<PortRow> ports_;
  std::vector<RouteRow> routes_;
  std::map<std::pair<Index, Index>, vm::HotSpot> reactions_;  // by component and message
};

}  // namespace arche
