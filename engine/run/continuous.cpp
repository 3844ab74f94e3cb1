// The network among the events: its steps, its changes, and the times at which a `when` on it comes true.
#include <algorithm>
#include <tuple>

#include "engine/base/text.h"
#include "engine/run/run.h"

namespace arche {

// Takes the network up to `limit`, or to an earlier time at which it schedules something. False when out of work.
bool Run::followNetwork(Time limit, std::int64_t workLimit, const GoesOn* goesOn) {
  // The next step is planned even when it lies past the limit, so that `nextSolverTime` knows of any crossing in it.
  std::int64_t effort = solver_.effort();
  while (settleNetwork()) {
    const bool hadWorkLeft = work_ < workLimit;
    const Time planned = std::min(solver_.plan(goesOn), solver_.nextPulseEnd());
    if (crossing_ < 0) crossing_ = findCrossing(planned);
    const Time stop = std::min(planned, crossing_);
    constexpr Index kValuesPerEvent = 16;
    const std::int64_t effortBefore = std::exchange(effort, solver_.effort());
    work_ += (effort - effortBefore) / kValuesPerEvent;
    if (stop > limit) break;
    if (!hadWorkLeft) return false;
    ++work_;

    beginInstant(stop);
    const std::int64_t jumps = solver_.jumps();
    const bool wasStiff = solver_.wasStiff();
    followSolver(solver_.commit(stop), wasStiff);
    if (stop == solver_.nextPulseEnd()) solver_.endPulses(stop, data_.data());
    testsWhens_ = stop == crossing_ || solver_.jumps() != jumps || solver_.chatter().affectsAny(stop);
    crossing_ = -1;
    if (queue_.nextTime() == now_) break;
  }
  return true;
}

// Ends the instant for the network. False when that gives a part something to do.
bool Run::settleNetwork() {
  if (solver_.isTouched()) {
    const std::int64_t jumps = solver_.jumps();
    const bool wasStiff = solver_.wasStiff();
    followSolver(solver_.takeInputs(now_, data_.data()), wasStiff);
    testsWhens_ = testsWhens_ || solver_.jumps() != jumps;
  }
  if (!std::exchange(testsWhens_, false)) return true;
  crossing_ = -1;
  const Network& network = program_->network;
  for (Index i = 0; i < network.watchers.size(); ++i) {
    if (!hasWhenDue(activities_[network.watchers[i]], now_)) continue;
    solver_.chatter().noteChange(sizeOf(network.conditions) + i, now_);
    schedule({now_, Happening::When, network.watchers[i]});
  }
  return queue_.nextTime() != now_;
}

void Run::followSolver(bool isSound, bool wasStiff) {
  const Network& network = program_->network;
  if (!isSound) {
    const Evaluator::Failure failure = solver_.failure();
    const Index place = program_->componentOf(failure.part).place;
    endRun(failure.part, program_->places[place].file == program_->places[network.place].file ? place : network.place,
           failure.text);
  }
  if (solver_.wasStiff() && !wasStiff) {
    report(TraceKind::Note, 0, network.place,
           concat("the network is stiff: RK4 would be unstable at a step of ", durationText(network.step),
                  ", so an implicit method takes over wherever that is so"));
  }
  if (solver_.chatter().affectsAny(now_) && !std::exchange(notedChatter_, true)) {
    report(TraceKind::Note, 0, network.place,
           "a condition changes back and forth without pause, so it is tested 32 times a step while that lasts; "
           "hysteresis would cure it");
  }
}

// kNever when no `when` is due by `until`.
Time Run::findCrossing(Time until) {
  const Network& network = program_->network;
  const Time present = now_;
  const auto isAnyDue = [&](Time time) {
    for (Index i = 0; i < network.watchers.size(); ++i) {
      if (solver_.chatter().affects(sizeOf(network.conditions) + i, present)) continue;
      if (hasWhenDue(activities_[network.watchers[i]], time)) return true;
    }
    return false;
  };
  return until <= kLongestRun && isAnyDue(until) ? firstTimeWhen(present, until, isAnyDue) : kNever;
}

// Whether, at `time`, one of the part's conditions would fire, or would be false again after firing.
// A busy part tests its conditions itself, when its job ends.
bool Run::hasWhenDue(Activity& activity, Time time) {
  if (activity.job != kNone || activity.isStoodIn) return false;
  const Machine& machine = activity.component->machine;
  return std::ranges::any_of(machine.whens, [&](Index index) {
    const Transition& transition = machine.transitions[index];
    if (!transition.readsNetwork || !statesAt(activity, machine.active).has(transition.source)) return false;
    if (transition.unsimulated != kNone && noted_[transition.unsimulated]) return false;
    const bool holds = wouldHold(activity, transition.guard, time);
    // A guard that gets to unsimulated code must run in earnest then, or nobody would hear of it.
    return std::exchange(owesNote_, false) || holds == (*dataOf(activity, transition.latch) == kArmed);
  });
}

// Runs a guard at a time that has not come yet, and undoes whatever it did: a draw, an error, a called function's work.
bool Run::wouldHold(Activity& activity, Index guard, Time time) {
  ++work_;
  solver_.show(time, data_.data());
  Slot* const own = dataOf(activity, 0);
  scratch_.partData.assign(own, own + activity.component->size);
  const std::tuple saved{now_, sink_, tracing_, isRehearsing_, errorCount_, instantSteps_, passings_, eventsTraced_};
  now_ = time;
  sink_ = nullptr;
  tracing_ = false;
  isRehearsing_ = true;
  const Outcome outcome = call({activity, kNone}, guard);
  std::tie(now_, sink_, tracing_, isRehearsing_, errorCount_, instantSteps_, passings_, eventsTraced_) = saved;
  std::ranges::copy(scratch_.partData, own);
  return outcome.kind == Outcome::Kind::Returned && outcome.value != 0;
}

void Run::push(const PushInput& input) {
  const std::vector<Source>& sources = program_->network.sources;
  const Time until = later(now_, input.duration);
  solver_.push(input.source, input.amount, until, data_.data());
  if (traces()) {
    const Slot amount = floatSlot(input.amount);
    sink_->write(
        {now_, TraceKind::Push, input.part, kNone, kNone, kNone, until, {&amount, 1}, sources[input.source].name});
  }
  // The part's own conditions may read the source.
  schedule({now_, Happening::When, input.part});
}

Time Run::nextSolverTime() const {
  const Network& network = program_->network;
  if (!network.exists) return kNever;
  Time next = later(now_ - now_ % network.step, network.step);
  for (const Time known : {solver_.plannedEnd(), solver_.nextPulseEnd(), crossing_}) {
    if (known > now_) next = std::min(next, known);
  }
  return next;
}

}  // namespace arche
