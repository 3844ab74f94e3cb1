// The rows of the trace that a view has on screen. web/src/view/frame.ts declares the shape of this JSON.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "engine/replay/timeline.h"

namespace arche {

struct TraceFilter {
  Index part = kNone;
  std::uint32_t kinds = 0;  // a bit for each TraceKind; none is all
  std::string text;         // found in any letter case

  bool operator==(const TraceFilter&) const = default;
};

struct RowRequest {
  TraceFilter filter;
  std::optional<EventNumber> before;  // else the rows lead up to now
  std::size_t rows = 0;
  std::size_t rowsAhead = 0;  // of now
};

// It remembers which events pass the filter, so that a frame tests only the new ones.
class TraceView {
 public:
  std::string describe(const Timeline& timeline, const RowRequest& request);

 private:
  void update(const Timeline& timeline, const TraceFilter& filter);
  bool passes(const Timeline& timeline, EventNumber number);

  TraceFilter filter_;
  std::int64_t history_ = -1;
  // The events from `first_` to `end_` have been tested.
  EventNumber first_ = 0;
  EventNumber end_ = 0;
  std::deque<EventNumber> passing_;
  std::string text_;
};

// Why nothing took the message of an `ignored` event.
std::string whyIgnored(const Program& program, const TraceEvent& event);

}  // namespace arche
