// Everything that changes while a model runs. It is flat data linked by index, suspended bodies included, so a copy of
// a Run is a snapshot. docs/semantics.md says what a run does; the private sections below name the file for each step.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/base/limits.h"
#include "engine/program/input.h"
#include "engine/program/names.h"
#include "engine/program/program.h"
#include "engine/program/state_set.h"
#include "engine/run/heap.h"
#include "engine/run/network/solver.h"
#include "engine/run/queue.h"
#include "engine/run/script/tasks.h"
#include "engine/run/shortcuts.h"
#include "engine/run/strings.h"
#include "engine/run/trace.h"

// For a lambda on a hot path: GCC stops inlining in large functions, and `[[gnu::always_inline]]` cannot mark one.
#define ARCHE_INLINE __attribute__((always_inline))

namespace arche {

enum class Progress : std::uint8_t {
  Reached,  // everything up to the time asked for is done
  Paused,   // the work budget ran out, perhaps in the middle of an instant
  Ended,    // an error ended the run
};

// A message that arrived at a part which a plant stands in for.
struct PlantCommand {
  Time arrival = 0;
  Index port = kNone;
  Index message = kNone;
  std::vector<Slot> payload;
};

// The present value of a probe other than a state. It lasts until the run is next used.
struct Reading {
  Index type = kNone;
  const Slot* slots = nullptr;
};

class Run {
 public:
  static constexpr std::int64_t kUnlimitedWork = std::numeric_limits<std::int64_t>::max() / 2;

  // The Program must outlive the Run and its copies. `standIns` are the parts that a plant stands in for.
  Run(const Program& program, std::uint64_t seed, std::span<const Index> standIns = {});

  // Runs everything up to and including `until`. A unit of work is about one event. The sink may be null.
  // Where and how often a run pauses changes nothing in it. One step of a large stiff network can take seconds, so
  // `goesOn` may pause the run inside it; the step then starts again.
  Progress advance(Time until, TraceSink* sink, std::int64_t work = kUnlimitedWork, const GoesOn* goesOn = nullptr);
  // Takes an input at the present time, whose instant must be finished. `advance(now())` then finishes it again.
  void apply(const Input& input, TraceSink* sink);

  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool hasEnded() const { return ended_; }
  [[nodiscard]] std::int64_t errorCount() const { return errorCount_; }
  // kNever when nothing is scheduled. The event may be a void timeout, which leaves `eventsHandled` as it is.
  [[nodiscard]] Time nextEventTime() const { return queue_.nextTime(); }
  // The solver's next stop after now: a point of its grid, a crossing or a pulse's end. kNever with no network.
  [[nodiscard]] Time nextSolverTime() const;
  [[nodiscard]] std::int64_t eventsHandled() const { return eventsHandled_; }
  // How many records the trace has so far, whether or not a sink took them.
  [[nodiscard]] std::int64_t eventsTraced() const { return eventsTraced_; }
  // In the units of `advance`.
  [[nodiscard]] std::int64_t workDone() const { return work_; }
  // About what a copy takes.
  [[nodiscard]] std::size_t bytes() const;

  // Reading changes nothing that happens later (reading.cpp).
  [[nodiscard]] ValuePrinter values() const { return {*program_, strings_.made()}; }
  [[nodiscard]] bool hasMadeStrings() const { return !strings_.made().empty(); }
  Reading read(const Probe& probe);
  void appendJson(std::string& out, const Probe& probe);
  // The leaves of the part's last `state` event.
  [[nodiscard]] std::vector<Slot> leaves(Index part) const;
  // Whether `state` is one of those leaves or is around one.
  [[nodiscard]] bool isIn(Index part, Index state) const;
  [[nodiscard]] std::int64_t firings(Index part, Index transition) const;
  // Those of the part's latest firing, with every branch that it took. A `goto` or the start has only its branches.
  [[nodiscard]] std::vector<Index> lastTransitions(Index part) const;

  // From now on the sink hears of each of the part's steps, by `afterStepOf`. It changes nothing in the run.
  void observe(Index part);

  // Makes every job go the general way, which tests hold the direct one against.
  void avoidDirectJobs();

  std::vector<PlantCommand> takePlantCommands() { return std::exchange(plantCommands_, {}); }

 private:
  // How far a part's job has got. A message goes through all of them.
  enum class Stage : std::uint8_t { OnReceive, Handler, Offer, Finished };
  // How far the transition under way has got.
  enum class Phase : std::uint8_t { Settled, Exit, Action, Resolve, Enter, Untriggered };

  // A `when` is re-armed by its condition being false, or by any entry of its source but the one it causes itself.
  enum Latch : Slot { kArmed, kJustFired, kFired };

  // What a part is doing. Each step moves this on before it runs a body, so a body may wait at any point.
  struct Activity {
    const Component* component = nullptr;
    const LeafReactions* reactions = nullptr;
    Index part = kNone;
    Index data = 0;
    Index firstPort = 0;
    Index job = kNone;  // the event that began it
    EventList waiting;
    Index parked = kNone;  // the innermost body that is held at a `goto`
    Index port = kNone;    // of the job's message
    Index payload = 0;
    const PortMessage* portMessage = nullptr;
    Index selectedCount = 0;
    Index firedCount = 0;  // as `selectedCount`, but kept when a later trigger selects nothing
    Index nextAction = 0;
    Index gotoDomain = kNone;  // with nothing selected, the transition is a `goto`, or else the machine's start
    Index gotoTarget = kNone;
    Stage stage = Stage::Finished;
    Phase phase = Phase::Settled;
    bool taken = false;
    bool isStoodIn = false;
    bool watchesNetwork = false;
    bool isDirect = false;        // its jobs may go the way of direct.cpp
    bool testsAfterJobs = false;  // it is observed, or its machine has a `when` or a transition with no trigger
    bool isObserved = false;
  };

  // Why the VM stopped.
  struct Outcome {
    // A body that sleeps waits too, but another may wake it early.
    enum class Kind : std::uint8_t { Returned, Failed, Goes, Waits, Sleeps };
    Kind kind = Kind::Returned;
    Index body = kNone;  // in the heap; kNone after a `goto` that nothing follows
    Slot value = 0;      // the result, the delay or the state

    [[nodiscard]] bool isOver() const { return kind <= Kind::Failed; }
    [[nodiscard]] bool waits() const { return kind >= Kind::Waits; }
  };

  // Whose code the VM runs: a part's job, or with no job its `main`.
  struct Caller {
    Activity& activity;
    Index job;
  };

  struct ThreadState {
    bool unfinished = false;
    bool noted = false;
  };

  // Runs TypeScript for the VM (script/call.h).
  class ScriptCall;

  // Working memory that holds nothing between events, so a snapshot leaves it out. Only a string that is left on the
  // stack matters: it is freed later, and a snapshot must meet the limit on strings just when the original does.
  struct Scratch {
    Scratch() = default;
    Scratch(const Scratch& other) { *this = other; }
    Scratch(Scratch&&) = default;
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a vector handles it
    Scratch& operator=(const Scratch& other) {
      if (mayHoldStrings || other.mayHoldStrings) stack = other.mayHoldStrings ? other.stack : std::vector<Slot>();
      mayHoldStrings = other.mayHoldStrings;
      return *this;
    }
    Scratch& operator=(Scratch&&) = default;
    ~Scratch() = default;

    std::vector<Slot> stack;
    std::vector<Slot> payload;
    std::vector<Slot> record;
    std::vector<Slot> falseGuards;
    std::vector<Slot> visited;
    std::vector<Slot> partData;
    Slot output = 0;
    Index entered = kNone;         // the function that the engine called; kNone when it resumed a body
    std::int64_t fuelLeft = 0;     // handed between the VM and a script
    ScriptCall* script = nullptr;  // the innermost under way
    bool mayHoldStrings = false;
  };

  // Thrown to leave whatever is under way when an error ends the run.
  struct Ending {};

  // run.cpp: time, budgets and problems.
  void attach(TraceSink* sink);
  void beginInstant(Time time);
  // Counts a record of the trace, and says whether to write it.
  bool traces() {
    ++eventsTraced_;
    return tracing_;
  }
  void handle(Index index);
  [[gnu::always_inline]] void schedule(const Event& event) {
    if (isRehearsing_) [[unlikely]]
      return;
    enqueue(event);
  }
  [[gnu::always_inline]] Index enqueue(const Event& event) {
    if (queue_.size() >= nextSweep_) [[unlikely]]
      sweepQueue(event.part);
    const Index index = queue_.create(event);
    queue_.schedule(index);
    return index;
  }
  void sweepQueue(Index part);
  Index allocate(Index part, Index slots) {
    const Index block = heap_.reuse(slots);
    return block != kNone ? block : growHeap(part, slots);
  }
  Index growHeap(Index part, Index slots);
  void countStep(Index part) {
    if (--instantSteps_ < kWatchedSteps) watchInstant(part);
  }
  void watchInstant(Index part);
  void endStep(const Activity& activity) {
    if (activity.isObserved && sink_ != nullptr) [[unlikely]]
      sink_->afterStepOf(activity.part);
  }
  void report(TraceKind kind, Index part, Index place, std::string_view text, Index unsimulated = kNone);
  void noteOnce(Index part, Index unsimulated);
  [[noreturn]] void endRun(Index part, Index place, std::string_view text);

  // strings.cpp: strings that are made while running.
  Slot intern(Index part, std::string_view text);
  // Call it only where no string's number is held outside the run's data, heap and stack.
  void collectStringsIfDue() {
    if (strings_.isCollectionDue()) [[unlikely]]
      collectStrings();
  }
  void collectStrings();

  // direct.cpp: the event loop, and the commonest jobs.
  void handleInstant(std::int64_t workLimit);
  inline void prefetch(const Event& event) const;
  inline void arriveDirectly(Activity& activity, Index event, const Event& arrival);
  void timeOutDirectly(Activity& activity, Index event);
  inline bool offerDirectly(Activity& activity, Index message);
  inline bool fireDirectly(Activity& activity, const Reaction& reaction);
  inline bool runDirectly(Activity& activity, Index function);
  inline const LeafReactions& reactionsOf(Activity& activity);

  // jobs.cpp: one thing at a time in each part.
  void offerJob(Index event);
  void startJob(Activity& activity, Index event);
  void work(Activity& activity);
  bool continueJob(Activity& activity);
  bool advanceStage(Activity& activity);
  void finishJob(Activity& activity);
  bool runInJob(Activity& activity, Index function);
  bool followJobBody(Activity& activity, const Outcome& outcome);
  void followMain(Activity& activity, const Outcome& outcome);
  void scheduleResumption(Happening what, Index part, const Outcome& outcome);
  void wake(Slot task);
  void release(const Event& event);

  // messages.cpp and posting.h: sending and arriving.
  void send(Index port, const PortMessage& portMessage, const Slot* payload);
  void transmit(Index port, const PortMessage& portMessage, const Slot* payload);
  void travel(Index route, Happening way, Index message, const Slot* payload);
  bool reply(const Caller& caller, Index message, const Slot* payload, std::string& problem);
  void inject(Index port, Index message, const Slot* payload);
  inline void post(Event event, const Slot* payload, Index size);
  bool crossLinks(const Route& route, Time& delay);
  void arrive(Index event);
  inline void record(const PortShortcut& port, const PortMessage& portMessage, const Slot* payload, Index size);
  [[nodiscard]] inline Index arrivalPort(const Event& event) const;
  void traceMessage(TraceKind kind, Index from, Index to, Index message, const Slot* payload, Time arrival = 0);
  void traceIgnored(const Activity& activity);

  // devices.cpp: sensors and actuators.
  const Slot* measure(Index port, const PortMessage& portMessage, const Slot* payload);
  void drive(Index port, const PortMessage& portMessage, Slot* payload);

  // selection.cpp: which transitions fire.
  bool select(Activity& activity, Trigger trigger, Index message = kNone);
  Index firstEnabled(Activity& activity, Index state, Trigger trigger, Index message);
  void addUnlessPreempted(Activity& activity, Index transition);
  bool guardHolds(Activity& activity, const Transition& transition);
  bool whenFires(Activity& activity, const Transition& transition);
  void selectOnly(Activity& activity, Index transition) {
    const Machine& machine = activity.component->machine;
    Slot* const data = dataOf(activity, 0);
    data[machine.selected] = transition;
    ++data[machine.firings + transition];
    activity.selectedCount = 1;
    activity.nextAction = 0;
    activity.phase = Phase::Exit;
  }
  [[nodiscard]] bool isVoid(const Event& timeout) const;

  // transition.cpp: exits, actions and entries.
  bool continueTransition(Activity& activity);
  bool exitStates(Activity& activity);
  bool runActions(Activity& activity);
  bool enterStates(Activity& activity);
  void remember(Activity& activity, Index state);
  void startEntryWork(Activity& activity, Index state);
  void startTimer(Activity& activity, Index state, Index transition);
  void showNewLeaves(Activity& activity);
  void finishTransition(Activity& activity);
  void settleLatches(Activity& activity);

  // targets.cpp: what a transition enters.
  void beginStart(Activity& activity);
  void beginGoto(Activity& activity, Index target);
  void resolveTargets(Activity& activity);
  void markTarget(Activity& activity, Index target);
  void markPath(Activity& activity, Index state);
  Index markDefaults(Activity& activity);
  bool takeBranch(Activity& activity, Index pseudostate);
  void noteApproach(Activity& activity);
  void recoverFromChoice(Activity& activity, Index choice);

  // continuous.cpp: the physical network.
  bool followNetwork(Time limit, std::int64_t workLimit, const GoesOn* goesOn);
  bool settleNetwork();
  void followSolver(bool isSound, bool wasStiff);
  Time findCrossing(Time until);
  bool hasWhenDue(Activity& activity, Time time);
  bool wouldHold(Activity& activity, Index guard, Time time);
  void push(const PushInput& input);
  // Before reading a quantity or a signal, and after storing to a variable that equations read.
  void readNetwork() { solver_.show(now_, data_.data()); }
  void touchNetwork() { solver_.touch(); }

  // vm.cpp and rare_instructions.cpp: bodies.
  [[nodiscard]] bool hasMessage(const Caller& caller) const {
    return caller.job != kNone && queue_[caller.job].isMessage();
  }
  // `call` relies on it.
  void prepareStack();
  Outcome call(const Caller& caller, Index function) {
    scratch_.entered = function;
    return execute(caller, program_->functions[function].entry, kFirstFrame, limits::kBodyFuel);
  }
  Outcome resume(const Caller& caller, Index body);
  Outcome callWith(const Caller& caller, Index function, std::int64_t fuel);
  Outcome resumeWith(const Caller& caller, Index body, std::int64_t fuel);
  void discard(Index body);
  Outcome execute(const Caller& caller, Index start, Index frameStart, std::int64_t budget);
  Index suspend(Index part, Index next, Index frameStart, Index liveSlots);
  Slot& bodyBelow(Index body);
  bool executeRare(const Caller& caller, Index position, Slot* frame);
  Outcome failRunaway(Index part, Index place);

  Slot* dataOf(const Activity& activity, Index offset) { return data_.data() + activity.data + offset; }
  StateSet statesAt(const Activity& activity, Index offset) {
    return {dataOf(activity, offset), sizeOf(activity.component->machine.leaves)};
  }
  [[nodiscard]] ConstStateSet statesAt(const Activity& activity, Index offset) const {
    return {data_.data() + activity.data + offset, sizeOf(activity.component->machine.leaves)};
  }
  void appendShownLeaves(const Activity& activity, std::vector<Slot>& out) const;

  // Where a body's first frame starts in the stack.
  static constexpr Index kFirstFrame = 1;
  // An instant's last steps are watched, to name the parts that keep it going.
  static constexpr std::int64_t kWatchedSteps = 10'000;

  const Program* program_;
  std::shared_ptr<const Shortcuts> shortcuts_;
  const Operation* operations_ = shortcuts_->operations.data();
  const PortShortcut* ports_ = shortcuts_->ports.data();
  Time now_ = 0;
  std::vector<Slot> data_;
  std::vector<Activity> activities_;
  Queue queue_;
  Heap heap_;
  std::vector<ThreadState> threads_;
  std::vector<bool> noted_;
  Strings strings_;
  std::vector<PlantCommand> plantCommands_;
  Slot passings_ = 0;
  std::int64_t eventsHandled_ = 0;
  std::int64_t eventsTraced_ = 0;
  std::int64_t work_ = 0;
  std::int64_t errorCount_ = 0;
  std::int64_t instantBudget_ = 0;
  std::int64_t instantSteps_ = 0;  // left
  std::vector<Index> watchedParts_;
  Index runaways_ = 0;
  Index nextSweep_ = 0;
  bool ended_ = false;

  ScriptTasks scripts_;

  Solver solver_;
  Time crossing_ = -1;       // when a `when` is next due within the planned step; -1 until that is known
  bool testsWhens_ = false;  // one may be due now
  bool notedChatter_ = false;
  bool isRehearsing_ = false;  // a guard is being tried at a future time, and must leave no trace
  bool owesNote_ = false;      // that guard has called code that is not simulated, and has no note yet

  // Set for the length of one call.
  TraceSink* sink_ = nullptr;
  bool tracing_ = false;
  Scratch scratch_;
};

}  // namespace arche
