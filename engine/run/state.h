// Everything that changes while a model runs. It is plain data, linked by index and with suspended bodies included, so
// a copy of it is a snapshot. It has no behaviour: the parts of the kernel (kernel.h) act on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/program/program.h"
#include "engine/run/executable.h"
#include "engine/run/heap.h"
#include "engine/run/mailbox.h"
#include "engine/run/network/chatter.h"
#include "engine/run/network/solver.h"
#include "engine/run/pending.h"
#include "engine/run/platform/state.h"
#include "engine/run/queue.h"
#include "engine/run/script/state.h"
#include "engine/run/strings.h"
#include "engine/run/tally.h"
#include "engine/run/trace.h"
#include "engine/vm/interpreter.h"

namespace arche {

enum class WaitReason : std::uint8_t {
  None,        // it is running, or has nothing to do
  Delay,       // a Resume event is scheduled
  Transition,  // `main` has run `goto`, and goes on when that transition is over
  Core,        // it has time to spend
  Signal,      // only the settling of a wait (pending.h) ends it
};

// One of a part's threads of control. Events cannot be taken out of the queue, so each wait has a generation, and a
// Resume for an older one is passed over. That is how a wait is cancelled or moved.
struct Task {
  Index body = kNone;  // suspended, in the heap
  Index generation = 0;
  WaitReason reason = WaitReason::None;
};

// What a part is doing about one event. A part does one job at a time, and keeps it through its waits.
struct Job {
  // What comes next. A message goes through the first three in turn.
  enum class Stage : std::uint8_t { OnReceive, Handler, Offer, ThreadStep, Finished };

  Index event = kNone;           // kNone when the part is free
  Index payload = 0;             // of its message, in the heap
  const Inlet* inlet = nullptr;  // by which that message came
  Index heldAtGoto = kNone;      // the innermost body that goes on when its `goto` is done; they form a list
  Stage stage = Stage::Finished;
};

// How far a machine has got with the transitions that it is taking. The sets of states are in the part's data.
struct TransitionProgress {
  enum class Phase : std::uint8_t { Settled, Exit, Action, Enter };

  Phase phase = Phase::Settled;
  // The transitions under way. With none, this is a `goto` or the machine's start.
  Index selectedCount = 0;
  // Where a phase goes on after a body: how many of those transitions it has dealt with, and in which word of a set.
  Index doneCount = 0;
  Index word = 0;
  Index lastCount = 0;  // `selectedCount` of the last that finished, for a chart to show
  Index gotoDomain = kNone;
  Index gotoTarget = kNone;
  Slot serial = 1;  // goes up as each finishes or is abandoned
};

enum class Health : std::uint8_t { Up, Frozen, Crashed };

// It fills two cache lines, and what every event needs comes first.
struct alignas(64) PartState {
  // These four are constant. They are copied from the Executable to be near at hand.
  const Component* component = nullptr;
  Index index = kNone;
  Index data = 0;
  Index firstOutlet = 0;

  bool isStoodIn = false;  // a plant takes its place
  bool takesTime = false;  // its bodies or its threads do, so it has a CPU
  Health health = Health::Up;
  bool hasAfterwork = false;  // after each job it has conditions to test, averages to sample or messages to offer again

  [[no_unique_address]] Job job;  // the flags fit in its padding
  bool isDiverted = false;        // a plant, a CPU, a fault or a wait may bear on what arrives
  bool watchesNetwork = false;    // one of its `when` conditions reads the network
  bool isObserved = false;        // the sink hears of each of its steps

  Mailbox mailbox;
  TransitionProgress transition;
  std::array<Task, 2> tasks;
  Index life = 0;  // how often it has crashed

  [[nodiscard]] bool isBusy() const { return job.event != kNone; }
  [[nodiscard]] const Machine& machine() const { return component->machine; }
  Task& task(TaskKind kind) { return tasks[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] const Task& task(TaskKind kind) const { return tasks[static_cast<std::size_t>(kind)]; }
};

static_assert(sizeof(PartState) <= 128);

struct ThreadState {
  bool isUnfinished = false;
  bool isUnderReview = false;
  bool isReleaseDue = false;  // at that review
  std::int64_t skipped = 0;
  // The rest is kept only with the platform on.
  bool hasResponded = false;
  Index releases = 0;
  Time released = 0;
  Time response = 0;
  Time worst = 0;
  std::int64_t misses = 0;
};

// A message that arrived at a part which a plant stands in for.
struct PlantCommand {
  Time arrival = 0;
  Index port = kNone;
  Index message = kNone;
  std::vector<Slot> payload;
};

struct NetworkState {
  NetworkState(const Executable& executable, const Slot* startingData)
      : solver(executable.program, executable.networkMap, executable.compiledSteps, startingData),
        chatter(executable.program.network) {}

  Solver solver;
  Chatter chatter;
  std::array<bool, Notice::kKinds> isNoted{};
};

struct RunCounts {
  std::int64_t eventsHandled = 0;
  std::int64_t eventsTraced = 0;
  std::int64_t errors = 0;
  std::int64_t work = 0;  // in the units of `Run::advance`
  Slot passings = 0;      // of a message through a port, so that the latest can be told
  Index runaways = 0;
};

// What stops an instant or a queue from growing for ever.
struct RunBudgets {
  std::int64_t instantSteps = 0;    // left in this instant, before its last ones
  std::vector<Index> watchedParts;  // those that took its last steps
  Index nextSweep = 0;              // the count of events at which cancelled ones are cleared out
};

struct RunState {
  RunState(const Executable& executable, std::span<const Slot> startingData)
      : data(startingData.begin(), startingData.end()),
        parts(executable.program.parts.size()),
        threads(executable.program.threads.size()),
        notedUnsimulated(executable.program.unsimulated.size()),
        network(executable, startingData.data()),
        platform(executable.program, executable.platformMap),
        tallies(executable.firstTallies.empty() ? 0 : executable.firstTallies.back()),
        pendingRows(executable.pendingRows.data()),
        firstTallies(executable.firstTallies.data()) {
    pending.parts.resize(executable.pendingCount);
  }

  Slot* dataOf(const PartState& part) { return data.data() + part.data; }
  [[nodiscard]] const Slot* dataOf(const PartState& part) const { return data.data() + part.data; }
  // The part's component must keep one.
  Pending& pendingOf(const PartState& part) { return pending.parts[pendingRows[part.index]]; }
  [[nodiscard]] const Pending& pendingOf(const PartState& part) const { return pending.parts[pendingRows[part.index]]; }
  Tally& tallyOf(Index part, Index statistic) { return tallies[firstTallies[part] + statistic]; }
  [[nodiscard]] const Tally& tallyOf(Index part, Index statistic) const {
    return tallies[firstTallies[part] + statistic];
  }
  // Of the next event, or of the next core to have spent its time. kNever when there is neither.
  [[nodiscard]] Time nextTime() const { return std::min(queue.nextTime(), platform.alarms.earliest()); }

  Time now = 0;
  bool hasEnded = false;
  std::vector<Slot> data;  // every part's variables, ports, sets of states and random streams
  std::vector<PartState> parts;
  EventPool events;
  Queue queue;
  Heap heap;
  // No body is on it between events. What is left there means nothing.
  vm::Stack stack;
  RunCounts counts;
  RunBudgets budgets;
  Strings strings;
  std::vector<ThreadState> threads;
  std::vector<bool> notedUnsimulated;
  std::vector<PlantCommand> plantCommands;
  ScriptState scripts;
  NetworkState network;
  PlatformState platform;
  PendingState pending;
  std::vector<Tally> tallies;
  // The Executable's.
  const Index* pendingRows;
  const Index* firstTallies;
  // What a part restarts with, when that is not the Program's data.
  std::shared_ptr<const std::vector<Slot>> firstValues;
  // With this, a link's stream only counts its messages.
  std::shared_ptr<const ScriptedChance> chance;
  Touched touched;  // kept only for a sink that watches instants
};

// The port that a message came from; kNone when that was the user.
inline Index senderOf(const Program& program, const event::Arrival& arrival) {
  if (arrival.route == kNone) return kNone;
  return arrival.isReply ? program.routes[arrival.route].to : program.routes[arrival.route].from;
}

// For an event that is done with, or will never be handled.
inline void releaseEvent(const Executable& executable, RunState& state, Index event) {
  if (const auto* arrival = state.events[event].as<event::Arrival>())
    state.heap.release(arrival->payload, executable.inlets[arrival->inlet].size);
  state.events.release(event);
}

}  // namespace arche
