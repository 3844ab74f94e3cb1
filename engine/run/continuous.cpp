// The network's steps, its changes, and the times at which a `when` on it comes true.
#include "engine/run/continuous.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace arche {

[[gnu::noinline]] bool Continuous::advance(Time limit, std::int64_t workLimit, const GoesOn* goesOn) {
  std::int64_t& work = state_.counts.work;
  Time& crossing = state_.network.crossing;
  std::int64_t effort = solver_.effort();
  while (settle()) {
    // Plan the next step even when it lies past the limit, so that `Run::nextSolverTime` knows of any crossing in it.
    const bool hadWorkLeft = work < workLimit;
    const Time planned = std::min(solver_.plan(goesOn), solver_.nextPulseEnd());
    if (crossing == NetworkState::kUnknown) crossing = findCrossing(planned);
    const Time stop = std::min(planned, crossing);

    // The solver counts the values that it has computed, and so many of those take about as long as an event.
    constexpr Index kValuesPerEvent = 16;
    const std::int64_t effortBefore = std::exchange(effort, solver_.effort());
    work += (effort - effortBefore) / kValuesPerEvent;

    if (stop > limit) break;
    if (!hadWorkLeft) return false;
    ++work;
    stepTo(stop);
    if (state_.queue.nextTime() == state_.now) break;
  }
  return true;
}

// Ends the instant for the network. Gives false when that gives a part something to do.
bool Continuous::settle() {
  NetworkState& network = state_.network;
  // Take in what the instant's bodies have stored. If values jump, a condition may have changed with no crossing.
  if (solver_.isTouched()) {
    const std::int64_t jumps = solver_.jumps();
    const bool wasStiff = solver_.wasStiff();
    reportOnSolver(solver_.takeInputs(state_.now, state_.data.data()), wasStiff);
    network.mayHaveWhenDue = network.mayHaveWhenDue || solver_.jumps() != jumps;
  }
  if (!std::exchange(network.mayHaveWhenDue, false)) return true;

  // Have each part whose condition has changed test it in earnest.
  network.crossing = NetworkState::kUnknown;
  const std::vector<Index>& watchers = program_.network.watchers;
  for (Index i = 0; i < watchers.size(); ++i) {
    if (!hasWhenDue(i, state_.now)) continue;
    solver_.chatter().noteChange(conditionOf(i), state_.now);
    scheduler_.schedule(state_.now, watchers[i], event::TestWhens{});
  }
  return state_.queue.nextTime() != state_.now;
}

void Continuous::stepTo(Time stop) {
  NetworkState& network = state_.network;
  scheduler_.beginInstant(stop);
  const std::int64_t jumps = solver_.jumps();
  const bool wasStiff = solver_.wasStiff();
  reportOnSolver(solver_.commit(stop), wasStiff);
  if (stop == solver_.nextPulseEnd()) solver_.endPulses(stop, state_.data.data());
  network.mayHaveWhenDue = stop == network.crossing || solver_.jumps() != jumps || solver_.chatter().affectsAny(stop);
  network.crossing = NetworkState::kUnknown;
}

void Continuous::reportOnSolver(bool isSound, bool wasStiff) {
  const Network& network = program_.network;
  if (!isSound) {
    // A library's component is no help as a place, so the error then stands at the network's own.
    const Evaluator::Failure failure = solver_.failure();
    const Index place = program_.componentOf(failure.part).place;
    const bool isInModel = program_.places[place].file == program_.places[network.place].file;
    tracer_.endRun(failure.part, isInModel ? place : network.place, failure.text);
  }
  if (solver_.wasStiff() && !wasStiff) {
    tracer_.note(0, network.place,
                 concat("the network is stiff: RK4 would be unstable at a step of ", durationText(network.step),
                        ", so an implicit method takes over wherever that is so"));
  }
  if (solver_.chatter().affectsAny(state_.now) && !std::exchange(state_.network.hasNotedChatter, true)) {
    tracer_.note(0, network.place,
                 "a condition changes back and forth without pause, so it is tested 32 times a step while that lasts; "
                 "hysteresis would cure it");
  }
}

// Gives kNever when no `when` is due by `until`.
Time Continuous::findCrossing(Time until) {
  const auto isAnyDue = [&](Time time) {
    for (Index i = 0; i < program_.network.watchers.size(); ++i) {
      if (!solver_.chatter().affects(conditionOf(i), state_.now) && hasWhenDue(i, time)) return true;
    }
    return false;
  };
  return until <= kLongestRun && isAnyDue(until) ? firstTimeWhen(state_.now, until, isAnyDue) : kNever;
}

// Whether, at `time`, one of the part's conditions would fire, or would be false again after firing.
// A busy part tests its conditions itself, when its job ends.
bool Continuous::hasWhenDue(Index watcher, Time time) {
  PartState& part = state_.parts[program_.network.watchers[watcher]];
  if (part.isBusy() || part.isStoodIn) return false;
  return std::ranges::any_of(machines_.activeWhens(part), [&](Index index) {
    const Transition& transition = part.machine().transitions[index];
    if (!transition.readsNetwork) return false;
    if (transition.unsimulated != kNone && state_.notedUnsimulated[transition.unsimulated]) return false;
    const Rehearsal::Verdict verdict = rehearsal_.tryGuard(part, transition.guard, time);
    const bool isArmed = Configuration(state_, part).latch(transition) == kArmed;
    return verdict == Rehearsal::Verdict::OwesNote || (verdict == Rehearsal::Verdict::True) == isArmed;
  });
}

void Continuous::push(const PushInput& input) {
  const Time until = later(state_.now, input.duration);
  solver_.push(input.source, input.amount, until, state_.data.data());
  tracer_.write(input.part,
                [&] { return trace::Push{program_.network.sources[input.source].name, input.amount, until}; });
  // The part's own conditions may read the source.
  scheduler_.schedule(state_.now, input.part, event::TestWhens{});
}

}  // namespace arche
