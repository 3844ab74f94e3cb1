// The scout finds the first test at which a condition has turned true. A value that moves smoothly crossed somewhere
// before that, and a search over copies of the run finds the very nanosecond.
#include "engine/replay/pauser.h"

#include <algorithm>
#include <utility>

namespace arche {

void Pauser::clear() {
  breakpoints_.clear();
  breakpointPositions_.clear();
  conditions_.clear();
  watches_.clear();
  scout_.reset();
}

void Pauser::add(const Breakpoint& breakpoint) {
  breakpointPositions_.push_back(breakpoints_.size() + conditions_.size());
  breakpoints_.push_back(breakpoint);
}

void Pauser::add(ParsedCondition parsed) {
  conditions_.push_back({std::move(parsed.condition), breakpoints_.size() + conditions_.size()});
  for (NamedProbe& value : parsed.values) {
    watches_.emplace_back(timeline_.program(), std::move(value.name), std::move(value.probe));
  }
  scout_.reset();
}

std::optional<std::size_t> Pauser::play(Time until, std::int64_t work) {
  if (!conditions_.empty()) {
    if (!isScoutAhead()) {
      scout_ = timeline_.cursor();
      stop_.reset();
      remember(scout_->run);
    }
    // The scout goes on only when the timeline has caught up with it, since `firstStop` replays from the timeline.
    if (!stop_ && scout_->run.now() == timeline_.now()) scout(std::min(until, timeline_.spec().end), work);
    until = std::min(until, stop_ ? stop_->time : scout_->run.now());
  }
  const std::optional<std::size_t> met = timeline_.play(until, breakpoints_, work);
  leftAt_ = timeline_.now();
  history_ = timeline_.history();
  const bool hasStopped = scout_ && stop_ && stop_->time == timeline_.now();
  if (hasStopped) scout_.reset();
  if (met) return breakpointPositions_[*met];
  return hasStopped ? std::optional(stop_->position) : std::nullopt;
}

std::optional<std::size_t> Pauser::give(InputAction action) {
  scout_.reset();
  remember(timeline_.run());
  const std::optional<std::size_t> met = timeline_.addInput(std::move(action), breakpoints_);
  return met ? breakpointPositions_[*met] : turnedTrue(timeline_.run());
}

bool Pauser::isScoutAhead() const { return scout_ && history_ == timeline_.history() && leftAt_ == timeline_.now(); }

// Goes to the first test at or past `until`, or to a stop, or as far as `work` lasts.
void Pauser::scout(Time until, std::int64_t work) {
  Cursor& scout = *scout_;
  const std::vector<Input>& inputs = timeline_.spec().inputs;
  const std::int64_t limit = scout.effort() + work;
  while (scout.isShortOf(until) && scout.effort() < limit) {
    const Time last = scout.run.now();
    const Time nextEvent = scout.nextTime(inputs);
    Time next = timeline_.spec().end;
    for (const Watch& watch : watches_) next = std::min(next, watch.nextSample(scout.run, nextEvent));
    scout.advance(inputs, next, nullptr, limit - scout.effort());
    if (const std::optional<std::size_t> position = turnedTrue(scout.run)) {
      stop_ = firstStop(last, {scout.run.now(), *position});
      return;
    }
    remember(scout.run);
  }
}

// Nothing has turned true at `after`, and nothing happens between then and the known stop but that values move.
Pauser::Stop Pauser::firstStop(Time after, Stop known) const {
  if (std::ranges::all_of(watches_, [](const Watch& watch) { return watch.series().isStepped(); })) return known;
  const std::vector<Input>& inputs = timeline_.spec().inputs;
  Cursor before = timeline_.cursor();
  before.advance(inputs, after, nullptr);
  while (known.time - after > 1) {
    const Time middle = after + (known.time - after) / 2;
    Cursor trial = before;
    trial.advance(inputs, middle, nullptr);
    if (const std::optional<std::size_t> position = turnedTrue(trial.run)) {
      known = {middle, *position};
    } else {
      after = middle;
    }
  }
  return known;
}

std::optional<std::size_t> Pauser::turnedTrue(Run& run) const {
  for (const Tested& tested : conditions_) {
    if (!tested.held && tested.condition.holds(run)) return tested.position;
  }
  return std::nullopt;
}

void Pauser::remember(Run& run) {
  for (Tested& tested : conditions_) tested.held = tested.condition.holds(run);
}

}  // namespace arche
