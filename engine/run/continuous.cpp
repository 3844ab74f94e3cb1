// Only the islands that have been touched, or whose steps have run out, are looked at in an instant.
#include "engine/run/continuous.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace arche {

[[gnu::noinline]] bool Continuous::advance(Time limit, std::int64_t workLimit) {
  std::int64_t& work = state_.counts.work;
  while (takeChanges()) {
    // Steps are planned even when they lie past the limit, so that readers know of any crossing in them.
    const bool hadWorkLeft = work < workLimit;
    for (const Index island : solver_.pending_) plan(island);
    solver_.pending_.clear();

    const Time stop = std::min(solver_.agenda_.earliest(), solver_.nextPulseEnd());
    if (stop > limit) break;
    if (!hadWorkLeft) return false;
    stepTo(stop);
    if (state_.nextTime() == state_.now) break;
  }
  return true;
}

// Ends the instant for the network. Gives false when that gives a part something to do.
bool Continuous::takeChanges() {
  parts_.clear();
  for (const Index island : solver_.pending_) {
    // Take in what the instant's bodies have stored. If values jump, a condition may have changed with no crossing.
    IslandRun& run = solver_.islands_[island];
    Solver::Standing& standing = solver_.standings_[island];
    const std::int64_t breaks = run.breaks();
    report(island, run.takeChanges(solver_.memory_, state_.now, state_.data.data()));
    if (!std::exchange(standing.mayHaveWhenDue, false) && run.breaks() == breaks) continue;
    standing.crossing = Solver::Standing::kUnknown;
    for (const Index part : program_.network.islands[island].watchers) {
      if (whens_.isDue(part, state_.now)) parts_.push_back(part);
    }
  }

  // Have each part whose condition has changed test it in earnest.
  std::ranges::sort(parts_);
  for (const Index part : parts_) {
    Chatter& chatter = state_.network.chatter;
    chatter.noteChange(part, state_.now);
    scheduler_.schedule(state_.now, part, event::TestWhens{});
    if (!chatter.affects(part, state_.now) || state_.network.isNoted[static_cast<std::size_t>(Notice::Kind::Chatter)])
      continue;
    write({Notice::Kind::Chatter, part, program_.componentOf(part).place,
           concat("a `when` chatters, so it is tested only every ",
                  durationText(chatterPeriod(program_.network, state_.now)),
                  " while that lasts, and the result may drift; hysteresis, or a state of rest, would cure it")});
  }
  return parts_.empty();
}

void Continuous::plan(Index island) {
  IslandRun& run = solver_.islands_[island];
  Solver::Standing& standing = solver_.standings_[island];
  run.plan(solver_.memory_);
  if (standing.crossing == Solver::Standing::kUnknown) standing.crossing = findCrossing(island);
  standing.isPending = false;
  solver_.agenda_.set(island, std::min(run.due(), standing.crossing));

  // An island counts the values that it has computed, and so many of those take about as long as an event.
  constexpr Index kValuesPerEvent = 16;
  const std::int64_t effortBefore = std::exchange(standing.effort, run.effort());
  state_.counts.work += (standing.effort - effortBefore) / kValuesPerEvent;
}

Time Continuous::findCrossing(Index island) {
  const Time horizon = solver_.islands_[island].horizon();
  parts_.clear();
  Time nextTest = kNever;
  for (const Index part : program_.network.islands[island].watchers) {
    if (state_.network.chatter.affects(part, state_.now)) {
      const Time period = chatterPeriod(program_.network, state_.now);
      nextTest = later(state_.now, period - state_.now % period);
    } else {
      parts_.push_back(part);
    }
  }
  if (parts_.empty() || !program_.network.islands[island].moves()) return nextTest;
  return std::min(nextTest, whens_.find(parts_, std::min(horizon, nextTest)));
}

void Continuous::stepTo(Time stop) {
  scheduler_.beginInstant(stop);
  const bool isQuiet = state_.nextTime() != stop && solver_.nextPulseEnd() != stop;
  while (solver_.agenda_.earliest() == stop) {
    ++state_.counts.work;
    const Index island = solver_.agenda_.firstIsland();
    IslandRun& run = solver_.islands_[island];
    Solver::Standing& standing = solver_.standings_[island];
    const std::int64_t breaks = run.breaks();
    report(island, run.advanceTo(solver_.memory_, stop));
    standing.mayHaveWhenDue = stop == standing.crossing || run.breaks() != breaks;
    standing.crossing = Solver::Standing::kUnknown;
    // With nothing else to come in this instant, it can plan at once, while its values are still in the cache.
    if (isQuiet && !standing.mayHaveWhenDue) {
      plan(island);
    } else {
      solver_.agenda_.set(island, kNever);
      solver_.makePending(island);
    }
  }
  if (stop == solver_.nextPulseEnd()) solver_.endPulses(stop, state_.data.data());
}

void Continuous::write(const Notice& notice) {
  if (std::exchange(state_.network.isNoted[static_cast<std::size_t>(notice.kind)], true)) return;
  tracer_.note(notice.part, notice.place == kNone ? program_.network.place : notice.place, notice.text);
}

void Continuous::report(Index island, bool isSound) {
  IslandRun& run = solver_.islands_[island];
  for (const Notice& notice : run.notices()) write(notice);
  run.notices().clear();
  if (isSound) return;
  // A library's component is no help as a place, so the error then stands at the network's own.
  const NetworkFailure& failure = run.failure();
  const Index place = program_.componentOf(failure.part).place;
  const bool isInModel = program_.places[place].file == program_.places[program_.network.place].file;
  tracer_.endRun(failure.part, isInModel ? place : program_.network.place, failure.text);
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
