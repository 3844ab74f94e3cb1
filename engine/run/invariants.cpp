// Walks the queue, the parts and the heap, and holds each against the others.
#include "engine/run/invariants.h"

#include <algorithm>
#include <functional>

#include "engine/base/text.h"
#include "engine/run/configuration.h"
#include "engine/run/scheduler.h"
#include "engine/run/storage.h"

namespace arche {
namespace {

class InvariantChecker {
 public:
  InvariantChecker(const Executable& executable, const RunState& state)
      : executable_(executable), state_(state), resumes_(state.parts.size()) {}

  std::optional<std::string> check() {
    state_.queue.forEach(state_.events, [this](Time time, const Event& event) {
      require(time >= state_.now, event.part, "an event is scheduled in the past");
      countPending(event);
    });
    for (const auto& [part, outage] : state_.platform.faults.outages)
      state_.events.forEach(outage.held, [this](const Event& event) { countPending(event); });
    checkPlatform();
    for (const PartState& part : state_.parts) {
      checkJob(part);
      checkTask(part, TaskKind::Job);
      checkTask(part, TaskKind::Main);
      if (part.machine().exists()) checkMachine(part);
    }
    for (const auto& callee : state_.scripts.callees) countBodies(callee.first);

    // Nothing has leaked, and nothing is held twice.
    require(events_ == state_.events.size(), 0, "an event is not in exactly one of the queue, a mailbox and a job");
    require(heapSlots_ + state_.heap.freeSlots() == state_.heap.size(), 0,
            "a block of the heap is neither used nor free");
    return broken_;
  }

 private:
  void require(bool holds, Index part, std::string_view otherwise) {
    if (holds || broken_) return;
    broken_ = concat("at ", timeText(state_.now), part == 0 ? "" : " in ", executable_.program.parts[part].path, ", ",
                     otherwise);
  }

  void count(const Event& event) {
    ++events_;
    if (const auto* arrival = event.as<event::Arrival>())
      heapSlots_ += Heap::blockSize(executable_.inlets[arrival->inlet].size);
  }

  void countPending(const Event& event) {
    count(event);
    const auto* resume = event.as<event::Resume>();
    if (resume != nullptr && !isCancelled(state_, event))
      ++resumes_[event.part][static_cast<std::size_t>(resume->task)];
  }

  void checkPlatform() {
    const Program& program = executable_.program;
    const PlatformState& platform = state_.platform;
    for (Index channel = 0; channel < platform.channels.size(); ++channel) {
      const Bus& bus = program.platform.buses[program.platform.channels[channel].bus];
      for (const Frame& frame : platform.channels[channel].waiting)
        heapSlots_ += Heap::blockSize(program.messages[bus.frames[frame.format].message].size);
    }
    std::ptrdiff_t claims = 0;
    for (const CpuState& cpu : platform.cpus) {
      require(std::ranges::is_sorted(cpu.ready, std::greater(), &CpuState::Claim::precedence), 0,
              "a CPU's list is out of order");
      for (const auto& [precedence, activity] : cpu.ready)
        require(precedence == platform.activities[activity].precedence, 0, "an activity is not where its CPU has it");
      claims += std::ssize(cpu.ready);
    }
    require(claims == std::ranges::count_if(platform.activities, &Activity::isReady), 0,
            "a CPU's list is not of what is ready");
    for (Index i = 0; i < platform.activities.size(); ++i) {
      const Activity& activity = platform.activities[i];
      const Index part = executable_.platformMap.activities[i].part;
      require(activity.isReady == (activity.left > 0 && state_.parts[part].health == Health::Up), part,
              "an activity wants a core and has no time to spend, or the other way round");
      require(activity.core == kNone || (activity.isReady && platform.cores[activity.core].activity == i), part,
              "an activity and its core do not agree");
    }
  }

  void countBodies(Index body) {
    for (; body != kNone; body = SuspendedBody::bodyBelow(state_.heap.at(body))) {
      heapSlots_ += Heap::blockSize(SuspendedBody::sizeOf(state_.heap.at(body)));
    }
  }

  // A part never rests while it has something to do.
  void checkJob(const PartState& part) {
    const bool waits = part.task(TaskKind::Job).reason != WaitReason::None;
    require(part.isBusy() == waits, part.index, "a job has stopped without waiting, or waits after its end");
    const bool hasWorkLeft = !part.mailbox.empty() || part.job.heldAtGoto != kNone ||
                             part.job.stage != Job::Stage::Finished ||
                             part.transition.phase != TransitionProgress::Phase::Settled;
    require(part.isBusy() || !hasWorkLeft, part.index, "a free part has work left");
    if (part.isBusy()) count(state_.events[part.job.event]);
    state_.events.forEach(part.mailbox.events(), [&](const Event& event) {
      require(event.part == part.index, part.index, "the mailbox holds another part's event");
      count(event);
    });
    if (part.component->keepsPending())
      state_.pendingOf(part).forEachEvent(state_.events, [this](const Event& event) { count(event); });
    countBodies(part.job.heldAtGoto);
  }

  void checkTask(const PartState& part, TaskKind kind) {
    const Task& task = part.task(kind);
    const bool waitsForDelay = task.reason == WaitReason::Delay;
    require(resumes_[part.index][static_cast<std::size_t>(kind)] == (waitsForDelay ? 1 : 0), part.index,
            "a task's wait and the events that would end it do not agree");
    require(task.reason == WaitReason::Transition || (task.reason != WaitReason::None) == (task.body != kNone),
            part.index, "a task has a body and no reason to wait, or the other way round");
    if (part.component->awaits && task.reason == WaitReason::None) {
      const auto isItsOwn = [kind](const Wait& wait) { return wait.waiter.task == kind; };
      require(std::ranges::none_of(state_.pendingOf(part).waits, isItsOwn), part.index,
              "a wait or a lock has outlived its body");
    }
    countBodies(task.body);
  }

  // A settled machine is in a whole configuration: one child of each active compound state, and every region of each
  // active parallel one.
  void checkMachine(const PartState& part) {
    const Machine& machine = part.machine();
    const Configuration configuration(state_, part);
    const ConstStateSet active = configuration.active();
    active.forEach(1, kNone, [&](Index state) {
      require(active.has(machine.states[state].parent), part.index, "a state is active and its parent is not");
    });
    if (part.transition.phase != TransitionProgress::Phase::Settled) return;

    require(configuration.entering().empty(), part.index, "a settled machine has states left to enter");
    for (Index word = 0; word < machine.tables.wordCount; ++word) {
      require(configuration.currentLeaves().word(word) == (active.word(word) & machine.tables.masks[word].leaves),
              part.index, "the active leaves are not those that the trace reported");
    }
    active.forEach([&](Index index) {
      const State& state = machine.states[index];
      Index children = 0;
      Index activeChildren = 0;
      for (Index child = index + 1; child < state.end; child = machine.states[child].end) {
        children += machine.states[child].isPseudo() ? 0 : 1;
        activeChildren += active.has(child) ? 1 : 0;
      }
      const Index expected = state.kind == StateKind::Compound ? 1 : children;
      require(!state.isPseudo() && activeChildren == expected, part.index,
              "the active states are not a whole configuration");
    });
  }

  const Executable& executable_;
  const RunState& state_;
  std::vector<std::array<Index, 2>> resumes_;  // for each part's tasks
  Index events_ = 0;
  Index heapSlots_ = 0;
  std::optional<std::string> broken_;
};

}  // namespace

std::optional<std::string> findBrokenInvariant(const Executable& executable, const RunState& state) {
  return InvariantChecker(executable, state).check();
}

}  // namespace arche
