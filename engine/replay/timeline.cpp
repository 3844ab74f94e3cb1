// One cursor is the present, and `furthest_` keeps the frontier while that is back in time. Snapshots and samples are
// taken only at the frontier. Whatever else needs a replay gets a cursor of its own, so the present does not move.
#include "engine/replay/timeline.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "engine/replay/recording_sink.h"

namespace arche {
namespace {

class ReadingSink final : public NumberedSink {
 public:
  ReadingSink(Time from, const Timeline::EventVisitor& read) : from_(from), read_(read) {}

  void write(const TraceEvent& event) override {
    if (event.time >= from_) read_(event, run->values());
  }

 private:
  Time from_;
  const Timeline::EventVisitor& read_;
};

}  // namespace

Timeline::Timeline(const Program& program, RunSpec spec, TimelineBudget budget)
    : program_(program),
      names_(program),
      spec_(std::move(spec)),
      firstEnd_(spec_.end),
      budget_(budget),
      snapshots_(Cursor(program, spec_), budget.snapshots),
      cursor_(snapshots_.origin()),
      window_(budget.window) {
  begin();
}

void Timeline::begin() {
  RecordingSink sink(errors_, &window_);
  cursor_.advance(spec_.inputs, 0, &sink);
  for (Watch& watch : watches_) {
    watch.sample(cursor_.run);
    watch.covered = 0;
  }
}

bool Timeline::seek(Time time, std::int64_t work) {
  time = std::clamp<Time>(time, 0, spec_.end);
  restoreNear(time);
  RecordingSink sink(errors_, &window_);
  const std::int64_t limit = cursor_.effort() + work;
  // Most of a long way's events would leave the window unread. `fillWindow` makes the last ones again when asked.
  const std::int64_t recordedLimit = std::min(limit, cursor_.effort() + budget_.snapshots.firstSpacing);
  while (cursor_.isShortOf(time) && cursor_.effort() < recordedLimit) {
    advance(time, &sink, recordedLimit - cursor_.effort());
  }
  RecordingSink errorsOnly(errors_, nullptr);
  while (cursor_.isShortOf(time) && cursor_.effort() < limit) advance(time, &errorsOnly, limit - cursor_.effort());
  if (eventCount() > window_.end()) window_.restartAt(eventCount());
  return !cursor_.isShortOf(time);
}

// Moves the cursor to the best place from which to go forward to `time`, unless it is there already.
void Timeline::restoreNear(Time time) {
  const Cursor& nearest = furthest_ && reached() <= time ? *furthest_ : snapshots_.atTime(time);
  const bool goesBack = time < now();
  // Replaying a little is better than restoring, which may break the window.
  const bool savesWork = nearest.effort() - cursor_.effort() > budget_.snapshots.firstSpacing;
  if (!goesBack && !savesWork) return;
  if (!furthest_) furthest_ = cursor_;
  cursor_ = nearest;
  // The window must stay unbroken, so it is kept only if the replay will run into it.
  const bool windowServes = cursor_.events() <= window_.end() && window_.first() < window_.end() &&
                            (window_.first() == 0 || window_.at(window_.first()).time < time);
  if (!windowServes) window_.restartAt(cursor_.events());
  // The first snapshot is from before instant 0, which must be finished before anyone looks.
  RecordingSink sink(errors_, &window_);
  cursor_.advance(spec_.inputs, now(), &sink);
  if (now() >= reached()) furthest_.reset();
}

bool Timeline::step(std::int64_t work) {
  RecordingSink sink(errors_, &window_);
  const Network& network = program_.network;
  const bool moves = std::ranges::any_of(network.islands, [](const Island& island) { return island.stateCount > 0; });
  if (moves && network.watchers.empty() && !hasScheduled()) return seek(cursor_.run.nextSolverTime());
  // A cancelled timeout is scheduled like an event, but handling it does nothing, so it does not count as a step.
  const auto thingsDone = [&] { return std::pair(cursor_.run.eventsHandled(), cursor_.inputsTaken()); };
  const auto before = thingsDone();
  const std::int64_t limit = cursor_.effort() + work;
  while (!isFinished() && thingsDone() == before) {
    if (cursor_.effort() >= limit) return false;
    advance(std::min(cursor_.nextTime(spec_.inputs), spec_.end), &sink, 1);
  }
  return true;
}

std::optional<std::size_t> Timeline::play(Time until, const std::vector<Breakpoint>& breakpoints, std::int64_t work) {
  until = std::min(until, spec_.end);
  RecordingSink sink(errors_, &window_, breakpoints);
  const std::int64_t limit = cursor_.effort() + work;
  while (cursor_.isShortOf(until) && cursor_.effort() < limit && !sink.met) {
    if (breakpoints.empty()) {
      advance(until, &sink, limit - cursor_.effort());
    } else {
      advance(std::min(cursor_.nextTime(spec_.inputs), until), &sink, 1);
    }
  }
  return sink.met;
}

void Timeline::advance(Time until, NumberedSink* sink, std::int64_t work) {
  // Behind the frontier this is a replay, whose snapshots and samples exist already.
  if (furthest_) {
    cursor_.advance(spec_.inputs, std::min(until, reached()), sink, work);
    if (now() >= reached()) furthest_.reset();
    return;
  }
  advanceSampling(cursor_, spec_.inputs, watches_, until, sink,
                  std::clamp<std::int64_t>(snapshots_.workUntilDue(cursor_), 1, work));
  snapshots_.takeIfDue(cursor_);
}

void Timeline::requireLive() const {
  if (isRecording()) throw Refusal("this run replays a plant, an FMU or a test case, so it takes no inputs");
}

std::optional<std::size_t> Timeline::addInput(InputAction action, const std::vector<Breakpoint>& breakpoints) {
  requireLive();
  if (cursor_.run.hasEnded()) throw Refusal(concat("an error ended the run at ", timeText(now()), "; go back first"));

  // The input changes what comes next, so everything that is known of the future is dropped.
  ++history_;
  keptEvents_ = cursor_.events();
  errors_.dropAfter(cursor_.run);
  closeUp_.reset();
  furthest_.reset();
  refill_.reset();
  snapshots_.dropAfter(now());
  window_.dropFrom(cursor_.events());
  if (lateSampler_ && lateSampler_->run.now() >= now()) lateSampler_.reset();
  spec_.inputs.resize(cursor_.inputsTaken());
  spec_.inputs.push_back({now(), std::move(action)});

  // The driver takes it from the list, as any later replay will.
  RecordingSink sink(errors_, &window_, breakpoints);
  cursor_.advance(spec_.inputs, now(), &sink);

  // Plots lose their future too, and get the values that the input has left.
  pinLinesBeforeNow();
  for (Watch& watch : watches_) {
    if (watch.covered < now()) continue;
    watch.covered = now();
    watch.dropAfter(now());
    watch.sample(cursor_.run);
  }
  snapshots_.takeIfDue(cursor_);
  return sink.met;
}

// A replay would have seen the new input coming, and sampled what moves just before it.
void Timeline::pinLinesBeforeNow() {
  std::optional<Cursor> before;
  for (Watch& watch : watches_) {
    if (!watch.mayJump() || watch.covered < now() || now() == 0) continue;
    if (!before) {
      before = snapshots_.atTime(now() - 1);
      before->advance(spec_.inputs, now() - 1, nullptr);
    }
    watch.dropAfter(now() - 1);
    watch.sample(before->run);
  }
}

void Timeline::restart(SavedInputs saved) {
  requireLive();
  std::vector<Input>& inputs = saved.inputs;
  const Time last = inputs.empty() ? 0 : inputs.back().time;
  spec_.end = last > firstEnd_ ? endAfter(last) : firstEnd_;
  ++history_;
  keptEvents_ = 0;
  errors_ = {};
  closeUp_.reset();
  spec_.inputs = std::move(inputs);
  furthest_.reset();
  refill_.reset();
  lateSampler_.reset();
  if (saved.chance != spec_.chance || saved.seed.value_or(spec_.seed) != spec_.seed) {
    spec_.chance = saved.chance;
    spec_.seed = saved.seed.value_or(spec_.seed);
    snapshots_ = Snapshots(Cursor(cursor_.run.executable(), spec_), budget_.snapshots);
  }
  snapshots_.dropAll();
  window_.restartAt(0);
  cursor_ = snapshots_.origin();
  for (Watch& watch : watches_) watch = Watch(program_, watch.name(), watch.probe());
  begin();
}

void Timeline::setEnd(Time end) {
  if (isRecording()) throw Refusal("this run replays a plant, an FMU or a test case, so it ends where they do");
  spec_.end = std::clamp(end, reached(), kLongestRun);
}

Time Timeline::endAfter(Time time) const {
  const Time length = firstEnd_ > 0 ? firstEnd_ : kSecond;
  return std::min((time / length + 1) * length, kLongestRun);
}

void Timeline::reset() {
  if (isRecording()) {
    seek(0);
  } else {
    restart({});
  }
}

void Timeline::watch(std::string_view name) {
  if (std::ranges::find(watches_, name, &Watch::name) != watches_.end()) return;
  Watch& added = watches_.emplace_back(program_, std::string(name), names_.probe(name));
  lateSampler_.reset();
  closeUp_.reset();
  if (reached() > 0) return;
  added.sample(cursor_.run);
  added.covered = 0;
}

void Timeline::unwatch(std::string_view name) {
  // A name that means nothing is refused, even though nothing would change.
  static_cast<void>(names_.probe(name));
  closeUp_.reset();
  std::erase_if(watches_, [&](const Watch& watch) { return watch.name() == name; });
}

bool Timeline::hasLateWatches() const {
  return std::ranges::any_of(watches_, [&](const Watch& watch) { return watch.covered < reached(); });
}

bool Timeline::catchUpWatches(std::int64_t work) {
  if (hasLateWatches()) {
    if (!lateSampler_) {
      lateSampler_ = snapshots_.origin();
      lateSampler_->advance(spec_.inputs, 0, nullptr);
      for (Watch& watch : watches_) {
        if (watch.covered >= 0) continue;
        watch.sample(lateSampler_->run);
        watch.covered = 0;
      }
    }
    advanceSampling(*lateSampler_, spec_.inputs, watches_, reached(), nullptr, work);
  }
  if (hasLateWatches()) return false;
  lateSampler_.reset();
  return true;
}

bool Timeline::hasCloseUp(Time from, Time to) const {
  return closeUp_ && closeUp_->from == from && closeUp_->to == to &&
         !closeUp_->cursor.isShortOf(std::min(to, reached()));
}

bool Timeline::lacksCloseUp(Time from, Time to) const {
  const bool isThinned = std::ranges::any_of(watches_, [](const Watch& watch) { return watch.series().isThinned(); });
  return isThinned && from <= reached() && !hasLateWatches() && !hasCloseUp(from, to);
}

bool Timeline::sampleCloseUp(Time from, Time to, std::int64_t work) {
  if (!lacksCloseUp(from, to)) return true;
  if (!closeUp_ || closeUp_->from != from || closeUp_->to != to) {
    closeUp_.emplace(CloseUp{from, to, snapshots_.atTime(from), watches_});
    closeUp_->cursor.advance(spec_.inputs, from, nullptr);
    for (Watch& watch : closeUp_->watches) {
      watch.clear();
      watch.sample(closeUp_->cursor.run);
      watch.covered = from;
    }
  }
  const Time end = std::min(to, reached());
  advanceSampling(closeUp_->cursor, spec_.inputs, closeUp_->watches, end, nullptr, work);
  if (closeUp_->cursor.isShortOf(end)) return false;
  for (Watch& watch : closeUp_->watches) watch.sample(closeUp_->cursor.run);
  return true;
}

Points Timeline::points(Watch& watch, Time from, Time to, Time grain) {
  const bool isClose = hasCloseUp(from, to) && watch.series().isThinned();
  const Watch& sampled = isClose ? closeUp_->watches[static_cast<std::size_t>(&watch - watches_.data())] : watch;
  Points points = sampled.series().between(from, to, now(), grain);
  const auto present = timeAsNumber(now());
  // The line goes on to the present, unless a point beyond `to` already ends it.
  if (watch.covered >= now() && !points.times.empty() && points.times.back() < present &&
      points.times.back() <= timeAsNumber(to)) {
    points.add(present, watch.number(cursor_.run));
  }
  return points;
}

EventNumber Timeline::firstWanted() const { return std::max<EventNumber>(eventCount() - budget_.window.events, 0); }

EventNumber Timeline::firstKept() const { return std::clamp(window_.first(), firstWanted(), eventCount()); }

bool Timeline::isWindowFull() const {
  return window_.first() <= firstWanted() || (window_.isFullOfBytes() && window_.first() < eventCount());
}

bool Timeline::fillWindow(std::int64_t work) {
  if (isWindowFull()) return true;
  const EventNumber wanted = firstWanted();
  if (!refill_ || refill_->first != wanted || refill_->cursor.run.now() > now()) {
    refill_.emplace(Refill{snapshots_.atEvent(wanted), TraceWindow(budget_.window), wanted});
    refill_->window.restartAt(wanted);
  }
  WindowSink sink(refill_->window);
  refill_->cursor.advance(spec_.inputs, now(), &sink, work);
  if (refill_->cursor.events() < eventCount()) return false;
  window_ = std::move(refill_->window);
  refill_.reset();
  return true;
}

void Timeline::replay(Time from, Time to, const EventVisitor& read) const {
  Cursor cursor = snapshots_.atTime(from - 1);
  ReadingSink sink(from, read);
  cursor.advance(spec_.inputs, std::clamp(to, cursor.run.now(), spec_.end), &sink);
}

}  // namespace arche
