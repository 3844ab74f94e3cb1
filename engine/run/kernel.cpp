// The event loop. Read beside docs/semantics.md, this is what a run does; the other files of this folder say how.
#include "engine/run/kernel.h"

#include <algorithm>

#include "engine/run/inlining.h"
#include "engine/run/platform/link_faults.h"

namespace arche {

Kernel::Kernel(const Executable& executable, RunState& state, TraceSink* sink)
    : executable_(executable),
      program_(executable.program),
      state_(state),
      watcher_(sink != nullptr && sink->watchesInstants() ? sink : nullptr),
      isFollowed_(watcher_ != nullptr || (sink != nullptr && sink->steps != nullptr)),
      tracer_(program_, state, sink),
      storage_(executable, state, tracer_),
      scheduler_(executable, state, tracer_),
      processors_(executable, state, tracer_, scheduler_),
      buses_(executable, state, tracer_, storage_, scheduler_),
      transport_(executable, state, tracer_, storage_, scheduler_, buses_),
      deferrals_(state),
      waits_(executable, state, scheduler_, processors_, deferrals_),
      bodies_(executable, state, tracer_, storage_, scheduler_, transport_, waits_),
      rehearsal_(executable, state, tracer_, storage_),
      machines_(program_, state, tracer_, scheduler_, bodies_),
      jobs_(executable, state, tracer_, storage_, scheduler_, processors_, deferrals_, waits_, bodies_, machines_),
      threads_(executable, state, tracer_, scheduler_, processors_, jobs_),
      faults_(executable, state, tracer_, scheduler_, transport_, processors_, jobs_, threads_),
      continuous_(program_, state, tracer_, scheduler_, machines_, rehearsal_) {}

void Kernel::start() {
  scheduler_.beginInstant(0);
  EventList starts;
  for (const PartState& part : state_.parts) jobs_.listStart(part, starts);
  scheduler_.scheduleFirst(starts);
  for (Index thread = 0; thread < program_.threads.size(); ++thread) threads_.start(thread);
  faults_.start();
  if (!program_.platform.faults.empty()) putFaultsFirst();
}

Progress Kernel::advance(Time until, std::int64_t workLimit) {
  for (;;) {
    Time next = state_.nextTime();
    if (isFollowed_ && next != state_.now && concludeInstant()) [[unlikely]]
      return Progress::Halted;

    // Between instants the physical network moves on. It stops early, and schedules an event, where a `when` comes
    // true.
    if (program_.network.exists && next != state_.now) {
      if (!continuous_.advance(std::min(next, until), workLimit)) return Progress::Paused;
      next = state_.nextTime();
    }

    // Then the clock jumps to the next event, and everything of that instant happens.
    if (next > until) break;
    if (state_.counts.work >= workLimit) return Progress::Paused;
    if (next != state_.now) scheduler_.beginInstant(next);
    next == state_.platform.alarms.earliest() ? endStretches() : runInstant(isFollowed_ ? announceStep() : workLimit);
    if (state_.platform.isChoiceDue) [[unlikely]]
      choose();
  }
  if (until > state_.now) scheduler_.beginInstant(until);
  return Progress::Reached;
}

bool Kernel::approach(Time time, std::int64_t workLimit) {
  if (program_.network.exists && !continuous_.advance(time, workLimit)) return false;
  if (time > state_.now) scheduler_.beginInstant(time);
  return true;
}

// A run that is followed goes one event at a time, so the usual loop need not look out for anyone. This gives the work
// at which the next event is done.
[[gnu::noinline]] std::int64_t Kernel::announceStep() {
  if (!state_.queue.hasPresent()) openInstant();
  const Index event = state_.queue.nextPresent();
  const Event& due = state_.events[event];
  const bool isFault = due.as<event::FaultBegins>() != nullptr || due.as<event::FaultEnds>() != nullptr;
  touch(isFault ? kNone : due.part);
  if (tracer_.steps() != nullptr && !isCancelled(state_, due)) tracer_.steps()->stepBegins(due.part, event);
  return state_.counts.work + 1;
}

// kNone stands for all.
void Kernel::touch(Index part) {
  Touched& touched = state_.touched;
  touched.isAll = touched.isAll || part == kNone || touched.parts.size() > state_.parts.size();
  if (!touched.isAll && (touched.parts.empty() || touched.parts.back() != part)) touched.parts.push_back(part);
}

// Says whether the run is to halt.
[[gnu::noinline]] bool Kernel::concludeInstant() {
  Touched& touched = state_.touched;
  if (watcher_ == nullptr || (!touched.isAll && touched.parts.empty())) return false;
  const bool halts = watcher_->afterInstant(touched);
  touched.parts.clear();
  touched.isAll = false;
  return halts;
}

void Kernel::openInstant() {
  state_.queue.openNextInstant(state_.events);
  if (storage_.trimStack()) bodies_.useStack(state_.stack);
  if (!program_.platform.faults.empty()) [[unlikely]]
    putFaultsFirst();
}

// Events of one instant happen in the order that they were scheduled, those scheduled during the instant included.
// The run may pause between any two. All the common steps of an event are inlined here, and the rare ones are marked
// `noinline`, which lets each keep to its own file at no cost.
[[gnu::flatten]] void Kernel::runInstant(std::int64_t workLimit) {
  if (!state_.queue.hasPresent()) openInstant();
  do {
    ++state_.counts.work;
    handle(scheduler_.takeNext());
  } while (state_.queue.hasPresent() && state_.counts.work < workLimit);
}

// Time that has been spent by now comes before all events.
[[gnu::noinline, gnu::flatten]] void Kernel::endStretches() {
  for (const Index core : processors_.takeAlarms()) {
    const PlatformMap& map = executable_.platformMap;
    PartState& part = state_.parts[map.activities[state_.platform.cores[core].activity].part];
    if (isFollowed_) [[unlikely]] {
      touch(part.index);
      if (tracer_.steps() != nullptr) tracer_.steps()->stepBegins(part.index, kNone);
    }
    ++state_.counts.work;
    countEvent(part);
    const Index activity = processors_.endStretch(core);
    if (activity == kNone) continue;
    const TaskKind task = map.taskOf(activity);
    const bool isInBody = task == TaskKind::Main || (part.isBusy() && processors_.activityOf(part, task) == activity);
    isInBody ? jobs_.resume(part, task) : threads_.takePart(part, activity);
  }
}

[[gnu::noinline]] void Kernel::putFaultsFirst() {
  state_.queue.bringForward(state_.events, [](const Event& event) {
    return event.as<event::FaultBegins>() != nullptr || event.as<event::FaultEnds>() != nullptr;
  });
}

ARCHE_FLATTEN_AGAIN void Kernel::handle(Index event) {
  const Event& due = state_.events[event];
  PartState& part = state_.parts[due.part];
  if (const auto* arrival = due.as<event::Arrival>()) {
    countEvent(part);
    handleArrival(part, event, *arrival);
  } else if (const auto* release = due.as<event::ThreadRelease>()) {
    handleRelease(part, event, *release);
  } else if (isCancelled(state_, due)) {
    state_.events.release(event);
  } else {
    countEvent(part);
    handleOther(part, event);
  }
}

void Kernel::countEvent(const PartState& part) {
  ++state_.counts.eventsHandled;
  scheduler_.countStep(part.index);
  // Whatever the part does may change when its conditions on the network come true.
  if (part.watchesNetwork) [[unlikely]]
    state_.network.solver.forgetCrossing(part.index);
}

// A message passes its port at once, however busy the part is. Then it is a job.
ARCHE_FLATTEN_AGAIN void Kernel::handleArrival(PartState& part, Index event, const event::Arrival& arrival) {
  if (part.isDiverted) [[unlikely]]
    return handleDivertedArrival(part, event);
  const Inlet& inlet = executable_.inlets[arrival.inlet];
  transport_.receive(part, arrival, inlet);
  jobs_.offerMessage(part, event, arrival, inlet);
}

// The same, unless a fault is in the way, a plant stands in for the part, or a body waits for the message.
[[gnu::noinline]] void Kernel::handleDivertedArrival(PartState& part, Index event) {
  auto& arrival = std::get<event::Arrival>(state_.events.change(event).what);
  const Inlet& inlet = executable_.inlets[arrival.inlet];
  if (transport_.dropAtFault(part, arrival, inlet)) return state_.events.release(event);
  if (part.health == Health::Frozen) {
    arrival.wasHeld = true;
    return faults_.hold(part, event);
  }
  if (inlet.listed != nullptr && !state_.platform.faults.stuck.empty())
    holdStuckFields(program_, state_.platform.faults, arrival.port, *inlet.listed, state_.heap.at(arrival.payload));
  if (part.isStoodIn) {
    transport_.handToPlant(part, arrival, inlet);
    return state_.events.release(event);
  }
  transport_.receive(part, arrival, inlet);
  if (!part.component->awaits || !jobs_.deliver(part, event)) jobs_.offer(part, event);
}

[[gnu::noinline, gnu::flatten]] void Kernel::handleRelease(PartState& part, Index event, event::ThreadRelease release) {
  state_.events.release(event);
  if (isCancelled(part, release)) return;
  countEvent(part);
  threads_.comeRound(part, release.thread);
}

ARCHE_FLATTEN_AGAIN void Kernel::handleOther(PartState& part, Index event) {
  const Event& due = state_.events[event];
  if (part.health == Health::Frozen && due.isPartsOwn()) [[unlikely]]
    return faults_.hold(part, event);

  if (const auto* timeout = due.as<event::Timeout>()) return jobs_.offerTimeout(part, event, timeout->transition);
  if (const auto* resume = due.as<event::Resume>()) {
    const TaskKind task = resume->task;
    state_.events.release(event);
    return jobs_.resume(part, task);
  }
  handleRare(part, event);
}

[[gnu::noinline]] void Kernel::handleRare(PartState& part, Index event) {
  // These are jobs, which wait until the part is free.
  const Event due = state_.events[event];
  if (due.as<event::StartMachine>() != nullptr || due.as<event::ThreadStep>() != nullptr)
    return jobs_.offer(part, event);

  // The rest happen at once.
  state_.events.release(event);
  if (due.as<event::StartMain>() != nullptr) return jobs_.startMain(part);
  if (due.as<event::TestWhens>() != nullptr) return jobs_.testWhens(part);
  if (const auto* deadline = due.as<event::Deadline>()) return threads_.putOff(deadline->thread);
  if (const auto* end = due.as<event::FrameEnd>()) return buses_.endFrame(end->channel);
  if (const auto* begins = due.as<event::FaultBegins>()) return faults_.begin(*begins);
  if (const auto* ends = due.as<event::FaultEnds>()) faults_.end(*ends);
}

[[gnu::noinline, gnu::flatten]] void Kernel::choose() {
  const auto isMoreToDo = [this] { return state_.queue.nextTime() == state_.now; };
  if (isMoreToDo()) return;
  // A release that was put off may give the instant more to do.
  if (!state_.platform.threadsToReview.empty()) {
    state_.touched.isAll = true;
    threads_.review();
    if (isMoreToDo()) return;
  }
  state_.platform.isChoiceDue = false;
  processors_.choose();
  if (!state_.platform.channelsToChoose.empty()) transport_.startFrames();
}

// An input opens the present instant again, with a fresh budget.
void Kernel::apply(const Input& input) {
  scheduler_.beginInstant(state_.now);
  touch(partOf(program_, input));
  if (tracer_.steps() != nullptr) tracer_.steps()->inputBegins(input);
  take(input);
  if (state_.platform.isChoiceDue) scheduler_.schedule(state_.now, 0, event::Choice{});
}

void Kernel::take(const Input& input) {
  if (const auto* push = std::get_if<PushInput>(&input.action)) return continuous_.push(*push);
  if (const auto* fault = std::get_if<FaultInput>(&input.action)) return faults_.take(*fault);
  if (const auto* fmu = std::get_if<FmuInput>(&input.action)) return takeOutputs(*fmu);
  // The plant does the rest.
  if (const auto* push = std::get_if<BodyInput>(&input.action)) {
    return tracer_.write(
        0, [&] { return trace::Push{push->body, 0, later(state_.now, push->duration), push->vector, push->isDrag}; });
  }

  if (const auto* assign = std::get_if<AssignInput>(&input.action)) {
    std::ranges::copy(slotsOf(assign->part, assign->value), state_.data.begin() + assign->slot);
    state_.network.solver.touch(assign->part);
    return scheduler_.schedule(state_.now, assign->part, event::TestWhens{});
  }

  const auto& [port, message, literal] = *messageOf(input.action);
  const Index part = program_.ports[port].part;
  const std::vector<Slot> payload = slotsOf(part, literal);
  if (input.is<InjectInput>()) return transport_.inject(port, message, payload.data());
  const PortMessage& listed = *findPortMessage(program_.definitionOf(port).sends, message);
  if (input.is<EmitInput>()) return transport_.send(port, listed, payload.data());
  transport_.sendReading(port, listed, payload.data());
}

void Kernel::takeOutputs(const FmuInput& fmu) {
  const Index place = program_.componentOf(fmu.part).place;
  if (fmu.hasFailed) tracer_.endRun(fmu.part, place, fmu.message);
  if (!fmu.message.empty()) tracer_.note(fmu.part, place, fmu.message);
  std::ranges::copy(fmu.outputs, state_.dataOf(state_.parts[fmu.part]));
  state_.network.solver.touch(fmu.part);
}

// A value from outside, with its strings made the run's own.
std::vector<Slot> Kernel::slotsOf(Index part, const Literal& literal) {
  if (!literal.strings.empty()) storage_.collectStringsIfDue();
  std::vector<Slot> slots = literal.slots;
  for (const auto& [at, text] : literal.strings) slots[at] = storage_.intern(part, text);
  return slots;
}

}  // namespace arche
