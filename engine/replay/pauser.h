// Plays a timeline, and gives it inputs, until something that the user asked to pause on.
//
// A condition on values pauses when it turns true. It is tested wherever a plot of its values has a point, which the
// run alone decides. A frame may end between two such points, so a scout, a copy of the run, goes ahead to do the
// testing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/replay/condition.h"
#include "engine/replay/timeline.h"

namespace arche {

// What is added has a position, from 0, by which a result names the cause of a pause.
class Pauser {
 public:
  explicit Pauser(Timeline& timeline) : timeline_(timeline) {}

  void clear();
  void add(const Breakpoint& breakpoint);
  void add(ParsedCondition parsed);

  // As `Timeline::play`. A value that moves stops it at the first nanosecond at which the condition holds.
  std::optional<std::size_t> play(Time until, std::int64_t work);
  // As `Timeline::addInput`.
  std::optional<std::size_t> give(InputAction action);

 private:
  struct Tested {
    ValueCondition condition;
    std::size_t position;
    bool held = false;  // at the last test
  };

  struct Stop {
    Time time;
    std::size_t position;
  };

  [[nodiscard]] bool isScoutAhead() const;
  void scout(Time until, std::int64_t work);
  [[nodiscard]] Stop firstStop(Time after, Stop known) const;
  [[nodiscard]] std::optional<std::size_t> turnedTrue(Run& run) const;
  void remember(Run& run);

  Timeline& timeline_;
  std::vector<Breakpoint> breakpoints_;
  std::vector<std::size_t> breakpointPositions_;
  std::vector<Tested> conditions_;
  std::vector<Watch> watches_;  // only to say when to test

  std::optional<Cursor> scout_;
  std::optional<Stop> stop_;
  // Where the timeline was left, so that a jump or an input since then shows.
  Time leftAt_ = 0;
  std::int64_t history_ = 0;
};

}  // namespace arche
