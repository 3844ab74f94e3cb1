// What changes in a run's CPUs, buses and faults. Like the rest of the RunState it is plain data.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "engine/run/event_pool.h"
#include "engine/run/platform/alarms.h"
#include "engine/run/platform/platform_map.h"

namespace arche {

// Both are kept, since a job may inherit from one whose CPU has another policy.
struct Urgency {
  std::int32_t priority = 0;
  Time deadline = kNever;

  bool operator==(const Urgency&) const = default;
};

// A place in the line for a core. The lesser goes first.
struct Precedence {
  std::int64_t rank = 0;  // its urgency, as its CPU's policy sees that
  // When it came, as a count; 0 while it has no place. It is negative once it has had a core, which keeps it ahead of
  // its equals.
  std::int64_t order = 0;

  auto operator<=>(const Precedence&) const = default;
};

// See ActivityRow.
struct Activity {
  Time left = 0;  // to spend, as of when its core last began to count
  Time sliceLeft = 0;
  Precedence precedence;
  Index core = kNone;
  bool isReady = false;  // it is in its CPU's list, with a core or without
};

struct CpuState {
  struct Claim {
    Precedence precedence;
    Index activity = kNone;
  };

  std::vector<Claim> ready;  // the most urgent last
  bool mustChoose = false;
};

// What a core and a channel share.
struct BusyTime {
  Time since = kNever;  // while it is busy
  Time before = 0;      // in all, until then

  void begin(Time now) { since = now; }
  void end(Time now) { before += now - std::exchange(since, kNever); }
  [[nodiscard]] bool isBusy() const { return since != kNever; }
  [[nodiscard]] Time until(Time now) const { return before + (isBusy() ? now - since : 0); }
};

struct CoreState {
  Index activity = kNone;
  bool isCounting = false;  // its alarm is set for this activity
  std::int64_t order = 0;   // in which the alarms were set
  Time countsFrom = 0;      // later than now while it switches
  BusyTime busy;
};

// The jobs that wait for one part, by how urgent they are.
struct Waiters {
  std::vector<std::pair<Urgency, Index>> counts;
  Index total = 0;
};

// One `send` or `reply` on a bus.
struct Frame {
  Index id = 0;
  Index format = kNone;  // among the bus's
  std::int64_t order = 0;
  Time queued = 0;
  Index port = kNone;  // of its sender
  Index payload = 0;   // in the heap, while it waits
  // A reply goes along one route. A `send` has none here, and takes all its port's that are on the channel.
  Index route = kNone;
  bool goesBack = false;
  Index ticket = 0;
};

struct ChannelState {
  std::vector<Frame> waiting;  // a heap
  Frame current;
  BusyTime busy;
  bool mustChoose = false;
};

// Each fault lasts until the latest end among all that have caused it. One from an input has none.
struct FaultState {
  struct Partition {
    std::vector<PartRange> parts;
    Time until = kNever;
  };
  struct StuckField {
    Index port = kNone;
    Probe field;
    Slot held = 0;
    Slot commanded = 0;  // what an actuator goes back to
    Time until = kNever;
  };
  // Of a part that is crashed or frozen.
  struct Outage {
    Time until = kNever;
    EventList held;  // what has come for it while it is frozen
  };

  std::int64_t count = 0;  // of the `fault` records so far
  bool divertsAll = false;
  std::map<Index, Outage> outages;  // by part
  std::vector<Partition> partitions;
  std::map<Cut, Time> cuts;
  std::vector<StuckField> stuck;
};

struct PlatformState {
  PlatformState(const Program& program, const PlatformMap& map)
      : activities(program.platform.exists ? map.activities.size() : 0),
        cpus(program.platform.cpus.size()),
        cores(map.firstCores.back()),
        alarms(map.firstCores.back()),
        waiters(program.platform.timedParts.size()),
        channels(program.platform.channels.size()),
        worstFrames(map.firstFrames.back()) {}

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = activities.size() * (sizeof(Activity) + sizeof(CpuState::Claim)) +
                      cores.size() * (sizeof(CoreState) + sizeof(CpuState) + 4 * sizeof(Time)) +
                      jobOrders.size() * sizeof(std::int64_t);
    for (const ChannelState& channel : channels) sum += sizeof channel + channel.waiting.size() * sizeof(Frame);
    return sum;
  }

  std::vector<Activity> activities;
  std::vector<CpuState> cpus;
  std::vector<CoreState> cores;
  Alarms alarms;
  std::vector<Waiters> waiters;         // beside the timed parts
  std::vector<std::int64_t> jobOrders;  // by event: when a job that waits for its part came
  std::int64_t lastOrder = 0;
  std::vector<ChannelState> channels;
  std::vector<Time> worstFrames;
  std::set<Index> notedFunctions;

  // What is left for the end of the instant.
  bool isChoiceDue = false;
  std::vector<Index> threadsToReview;
  std::vector<Index> cpusToChoose;
  std::vector<Index> channelsToChoose;

  FaultState faults;
};

}  // namespace arche
