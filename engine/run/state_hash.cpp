// Walks a run's state in an order that does not depend on how its pools were filled.
#include "engine/run/state_hash.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/base/random.h"
#include "engine/run/scheduler.h"
#include "engine/run/storage.h"
#include "engine/vm/slot_use.h"

namespace arche {
namespace {

class StateHasher {
 public:
  StateHasher(const Executable& executable, const RunState& state)
      : executable_(executable), state_(state), strings_(executable.program, state.strings.made()) {}

  std::uint64_t hash() {
    const RunCounts& counts = state_.counts;
    add(state_.now, state_.hasEnded, counts.eventsHandled, counts.eventsTraced, counts.errors, counts.runaways);
    add(state_.network.solver.nextPulseEnd(), state_.scripts.underWay);
    addValues(state_.data);
    for (const PartState& part : state_.parts) addPart(part);
    for (const ThreadState& thread : state_.threads)
      add(thread.isUnfinished, thread.skipped, thread.released, thread.response, thread.worst, thread.misses);
    for (const Tally& tally : state_.tallies) {
      for (std::size_t figure = 0; figure < kFigureNames.size(); ++figure)
        add(tally.read(static_cast<Figure>(figure), state_.now));
    }
    addPlatform();
    for (const bool isNoted : state_.notedUnsimulated) add(isNoted);
    for (const PlantCommand& command : state_.plantCommands) {
      add(command.arrival, command.port, command.message);
      addValues(command.payload);
    }
    addQueue();
    return static_cast<std::uint64_t>(hash_);
  }

 private:
  // The mixer of the random streams serves here too: each number is folded into all that came before.
  template <typename... Numbers>
  void add(Numbers... numbers) {
    ((hash_ = random::seededStream(static_cast<std::uint64_t>(hash_), static_cast<std::uint64_t>(numbers))), ...);
  }

  void addValues(std::span<const Slot> values) {
    // Processors differ in the sign of the NaN that arithmetic gives.
    constexpr Slot kQuietNaN = canonicalSlot(std::numeric_limits<double>::quiet_NaN());
    constexpr Slot kNegativeNaN = kQuietNaN | std::numeric_limits<Slot>::min();
    add(values.size());
    for (const Slot value : values) {
      const MadeString* string = MadeString::mayBeIn(value) ? strings_.findMade(value) : nullptr;
      if (string == nullptr) {
        add(value == kNegativeNaN ? kQuietNaN : value);
        continue;
      }
      add(string->text.size());
      for (const char byte : string->text) add(static_cast<unsigned char>(byte));
    }
  }

  void addPart(const PartState& part) {
    const TransitionProgress& progress = part.transition;
    add(part.health, part.isBusy(), part.job.stage, progress.phase, progress.lastCount, progress.gotoTarget);
    if (progress.phase != TransitionProgress::Phase::Settled) add(progress.selectedCount, progress.doneCount);
    if (part.isBusy()) addEvent(state_.events[part.job.event]);
    state_.events.forEach(part.mailbox.events(), [this](const Event& event) { addEvent(event); });
    if (part.component->keepsPending()) {
      const Pending& pending = state_.pendingOf(part);
      for (const Wait& wait : pending.waits)
        add(wait.number, wait.kind, wait.status, wait.member, wait.message, wait.deadline);
      pending.forEachEvent(state_.events, [this](const Event& event) { addEvent(event); });
    }
    addBodies(part.job.heldAtGoto);
    for (const Task& task : part.tasks) {
      add(task.reason);
      addBodies(task.body);
    }
  }

  void addPlatform() {
    const PlatformState& platform = state_.platform;
    for (const Activity& activity : platform.activities)
      add(activity.left, activity.sliceLeft, activity.precedence.order, activity.core);
    for (const CoreState& core : platform.cores) add(core.countsFrom, core.busy.until(state_.now));
    for (const Time worst : platform.worstFrames) add(worst);
    for (const ChannelState& channel : platform.channels) {
      std::vector<Frame> frames = channel.waiting;
      std::ranges::sort(frames, {}, &Frame::order);
      add(channel.busy.until(state_.now));
      for (const Frame& frame : frames) add(frame.format, frame.queued, frame.port, frame.route);
    }
    const FaultState& faults = platform.faults;
    for (const auto& [part, outage] : faults.outages) {
      add(part, outage.until);
      state_.events.forEach(outage.held, [this](const Event& event) { addEvent(event); });
    }
    for (const auto& [cut, until] : faults.cuts) add(cut.bus, cut.port, cut.farPort, until);
    for (const FaultState::Partition& partition : faults.partitions) add(partition.parts[0].first, partition.until);
    for (const FaultState::StuckField& stuck : faults.stuck) add(stuck.field.slot, stuck.held, stuck.until);
  }

  // A suspended body, and those below it.
  void addBodies(Index body) {
    while (body != kNone) {
      const Slot* block = state_.heap.at(body);
      addFrames(block + SuspendedBody::kHeaderSize, SuspendedBody::continuationOf(block));
      body = SuspendedBody::bodyBelow(block);
    }
  }

  // A slot that is never read again, or may not be assigned yet, holds what earlier code left there. That differs once
  // the code is compiled, so it is left out.
  void addFrames(const Slot* stack, const vm::Continuation& rest) {
    if (!uses_) uses_.emplace(executable_.program);
    for (auto [next, start, end] = rest;;) {
      const Index number = uses_->functionAt(next);
      const Function& function = executable_.program.functions[number];
      const vm::SlotUse& use = uses_->of(number);
      add(next, start, end);
      for (Index slot = 0; start + slot < end; ++slot) {
        const bool isArgument = slot - function.resultSize < function.argumentSize;
        if (use.isLive(next, slot) && (isArgument || !use.isLive(function.entry, slot)))
          addValues({stack + start + slot, 1});
      }
      const Slot way = stack[start - 1];
      if (way == vm::kNoCaller) return;
      end = start - 1;
      next = vm::nextOf(way);
      start -= vm::distanceOf(way);
    }
  }

  void addQueue() {
    std::vector<std::pair<Time, const Event*>> scheduled;
    state_.queue.forEach(state_.events, [&](Time time, const Event& event) {
      if (!isCancelled(state_, event)) scheduled.emplace_back(time, &event);
    });
    std::ranges::stable_sort(scheduled, {}, &std::pair<Time, const Event*>::first);
    for (const auto& [time, event] : scheduled) {
      add(time);
      addEvent(*event);
    }
  }

  void addEvent(const Event& event) {
    add(event.part, event.what.index());
    if (const auto* arrival = event.as<event::Arrival>()) {
      const Inlet& inlet = executable_.inlets[arrival->inlet];
      add(arrival->port, inlet.message, arrival->route, arrival->isReply, arrival->ticket);
      addValues({state_.heap.at(arrival->payload), inlet.size});
    }
    if (const auto* timeout = event.as<event::Timeout>()) add(timeout->transition, timeout->state, timeout->generation);
    if (const auto* resume = event.as<event::Resume>()) add(resume->task);
    if (const auto* release = event.as<event::ThreadRelease>()) add(release->thread);
    if (const auto* step = event.as<event::ThreadStep>()) add(step->thread);
    if (const auto* going = event.as<event::GotoFromMain>()) add(going->state);
  }

  const Executable& executable_;
  const RunState& state_;
  ValuePrinter strings_;
  std::optional<vm::SlotUses> uses_;
  Slot hash_ = 0;
};

}  // namespace

std::uint64_t hashState(const Executable& executable, const RunState& state) {
  return StateHasher(executable, state).hash();
}

}  // namespace arche
