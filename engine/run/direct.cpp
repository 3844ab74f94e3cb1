// The loop over an instant's events, and the short way through the commonest jobs: a message or a timeout for a free
// part whose machine has a table of reactions. Before each body it leaves the part just as jobs.cpp and transition.cpp
// would, so that they can take over when a body waits or runs `goto`. Functions that return a bool give false then.
#include <array>
#include <bit>
#include <cstdint>

#include "engine/run/posting.h"
#include "engine/run/run.h"

namespace arche {
namespace {

// The root, before the machine has started.
Index onlyLeafIn(Slot shown) { return static_cast<Index>(std::countr_zero(static_cast<std::uint64_t>(shown))) % 64; }

// The address may lie outside any table, where a pointer must not be moved to.
[[gnu::always_inline]] inline void prefetchBeyond(const void* start, std::size_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is read through it
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + bytes));
}

}  // namespace

[[gnu::always_inline]] inline bool Run::runDirectly(Activity& activity, Index function) {
  const Outcome outcome = call({activity, activity.job}, function);
  if (outcome.isOver()) [[likely]]
    return true;
  if (followJobBody(activity, outcome)) work(activity);
  return false;
}

[[gnu::always_inline]] inline bool Run::fireDirectly(Activity& activity, const Reaction& reaction) {
  selectOnly(activity, reaction.transition);
  if (!reaction.isDirect) {
    work(activity);
    return false;
  }
  const Machine& machine = activity.component->machine;
  Slot* const data = dataOf(activity, 0);
  for (const Waypoint& exit : reaction.exits) {
    data[machine.active] = exit.active;
    if (!runDirectly(activity, exit.body)) return false;
  }
  if (reaction.action != kNone) {
    data[machine.active] = reaction.activeInAction;
    activity.phase = Phase::Action;
    activity.nextAction = 1;
    if (!runDirectly(activity, reaction.action)) return false;
  }
  if (reaction.newLeaf != 0) {
    const Slot oldLeaf = std::exchange(data[machine.shown], reaction.newLeaf);
    if (traces()) [[unlikely]] {
      const std::array<Slot, 3> values{onlyLeafIn(oldLeaf), onlyLeafIn(reaction.newLeaf), reaction.transition};
      sink_->write({now_, TraceKind::State, activity.part, 1, 1, kNone, 0, values, {}});
    }
  }
  for (const Waypoint& entry : reaction.entries) {
    data[machine.active] = entry.active;
    data[machine.entering] = entry.entering;
    activity.phase = Phase::Enter;
    if (entry.hasEntryWork) startEntryWork(activity, entry.state);
    if (entry.body != kNone && !runDirectly(activity, entry.body)) return false;
    data[machine.entering] = 0;
  }
  data[machine.active] = reaction.activeAfter;
  activity.phase = activity.testsAfterJobs ? Phase::Untriggered : Phase::Settled;
  activity.firedCount = 1;
  return true;
}

[[gnu::always_inline]] inline const LeafReactions& Run::reactionsOf(Activity& activity) {
  return activity.reactions[onlyLeafIn(*dataOf(activity, activity.component->machine.shown))];
}

[[gnu::always_inline]] inline bool Run::offerDirectly(Activity& activity, Index message) {
  activity.stage = Stage::Finished;
  if (tracing_) scratch_.falseGuards.clear();
  if (activity.reactions != nullptr) {
    for (const Reaction& reaction : reactionsOf(activity).toMessages) {
      if (reaction.message != message) continue;
      if (!reaction.isConditional ||
          guardHolds(activity, activity.component->machine.transitions[reaction.transition])) {
        return fireDirectly(activity, reaction);
      }
      if (tracing_) scratch_.falseGuards.push_back(reaction.transition);
    }
  }
  if (!activity.taken && traces()) traceIgnored(activity);
  return true;
}

[[gnu::always_inline]] inline void Run::arriveDirectly(Activity& activity, Index event, const Event& arrival) {
  const Index message = arrival.message;
  const Index payload = arrival.detail;
  const Index port = arrivalPort(arrival);
  const PortShortcut& receiver = ports_[port];
  const PortMessage* portMessage = findPortMessage(*receiver.receives, message);
  if (portMessage == nullptr || !portMessage->numbers.empty()) [[unlikely]]
    return arrive(event);

  const Index size = portMessage->size;
  record(receiver, *portMessage, heap_.at(payload), size);
  activity.job = event;
  activity.port = port;
  activity.portMessage = portMessage;
  activity.payload = payload;
  activity.taken = (portMessage->onReceive & portMessage->handler) != kNone;
  if (activity.taken) {
    activity.stage = Stage::Handler;
    if (portMessage->onReceive != kNone && !runDirectly(activity, portMessage->onReceive)) return;
    activity.stage = Stage::Offer;
    if (portMessage->handler != kNone && !runDirectly(activity, portMessage->handler)) return;
  }
  if (!offerDirectly(activity, message)) return;
  if (activity.testsAfterJobs) return work(activity);
  activity.job = kNone;
  queue_.release(event);
  heap_.release(payload, size);
}

void Run::timeOutDirectly(Activity& activity, Index event) {
  const Index transition = queue_[event].subject;
  const Reaction* reaction = reactionsOf(activity).toTimeouts.data();
  while (reaction->transition != transition) ++reaction;
  activity.job = event;
  activity.stage = Stage::Finished;
  const bool fires =
      !reaction->isConditional || guardHolds(activity, activity.component->machine.transitions[transition]);
  if (fires && !fireDirectly(activity, *reaction)) return;
  if (activity.testsAfterJobs) return work(activity);
  activity.job = kNone;
  queue_.release(event);
}

// In a large model each event is for a part that has left the nearest cache.
[[gnu::always_inline]] inline void Run::prefetch(const Event& event) const {
  constexpr std::size_t kLine = 64;
  const Activity& activity = activities_[event.part];
  const Slot* data = data_.data() + activity.data;
  if (event.next != kNone) __builtin_prefetch(&queue_[event.next]);
  __builtin_prefetch(&activity.isDirect);
  __builtin_prefetch(data);
  prefetchBeyond(data, kLine);
  prefetchBeyond(data, 2 * kLine);
  prefetchBeyond(ports_ + activity.firstPort, sizeof(PortShortcut));
}

void Run::handleInstant(std::int64_t workLimit) {
  queue_.openNextInstant();
  do {
    ++work_;
    const Index index = queue_.takePresent();
    const Event& event = queue_[index];
    if (queue_.hasPresent()) prefetch(queue_.nextPresent());
    if (event.what == Happening::Timeout && isVoid(event)) {
      queue_.release(index);
      continue;
    }
    Activity& activity = activities_[event.part];
    ++eventsHandled_;
    countStep(event.part);
    if (activity.watchesNetwork) crossing_ = -1;
    const bool isDirect = activity.job == kNone && activity.isDirect;
    if (isDirect && event.isMessage()) [[likely]] {
      arriveDirectly(activity, index, event);
    } else if (isDirect && event.what == Happening::Timeout) {
      timeOutDirectly(activity, index);
    } else {
      handle(index);
    }
  } while (queue_.hasPresent() && work_ < workLimit);
}

}  // namespace arche
