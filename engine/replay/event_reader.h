// Reads any stretch of what has run, a little at a time: from the window where that has it, and else by replaying.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/replay/timeline.h"

namespace arche {

// It keeps its replay between calls, so reading on from where it stopped costs nothing extra.
class EventReader {
 public:
  using Visit = std::function<void(EventNumber, const TraceEvent&, const ValuePrinter&)>;

  // Visits the events from `from` on, in order, and gives the number of the next. It stops at `to` or a little past it,
  // or when `work`, from which it takes what it does, runs out.
  EventNumber read(const Timeline& timeline, EventNumber from, EventNumber to, std::int64_t& work, const Visit& visit);

 private:
  EventNumber replay(const Timeline& timeline, EventNumber from, EventNumber to, std::int64_t& work,
                     const Visit& visit);

  std::optional<Cursor> cursor_;  // it may stand in the middle of an instant
  std::int64_t history_ = -1;
};

}  // namespace arche
