// Finds the events that pass a filter, in all that has run. Any number may pass, so it does not list them: it keeps how
// many had passed at evenly spaced events, and reads on from the nearest of those to find one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/replay/event_reader.h"

namespace arche {

struct TraceFilter {
  Index part = kNone;
  std::uint32_t kinds = 0;  // a bit for each TraceKind; none is all
  std::string text;         // found in any letter case

  bool operator==(const TraceFilter&) const = default;
};

// When the counts outgrow their budget every other one goes and their spacing doubles.
struct SearchBudget {
  std::size_t counts = 1U << 16U;
  EventNumber firstSpacing = 256;
};

// An event's place among those that pass, from 0.
using Rank = std::int64_t;

// A call that takes `work` takes from it what it does, and says whether it has finished. The next goes on from there.
class TraceSearch {
 public:
  // How far a reading has got: `passed` events pass before the event `at`.
  struct Place {
    EventNumber at = 0;
    Rank passed = 0;
  };
  using Found = std::function<void(Rank, EventNumber, const TraceEvent&, const ValuePrinter&)>;

  TraceSearch(TraceFilter filter, SearchBudget budget);

  // Counts on to the last event that has run.
  bool count(const Timeline& timeline, std::int64_t& work);
  // Moves `place` to an event that has been counted.
  bool moveTo(const Timeline& timeline, Place& place, EventNumber event, std::int64_t& work);
  // Moves `place` past the counted event of this rank, and hands over each that passes on the way.
  bool find(const Timeline& timeline, Place& place, Rank rank, std::int64_t& work, const Found& found);
  // The events from this one on are no longer what they were.
  void dropFrom(EventNumber event);

  bool passes(const Program& program, const TraceEvent& event, const ValuePrinter& printer);
  [[nodiscard]] const Place& counted() const { return counted_; }
  [[nodiscard]] std::size_t keptCounts() const { return counts_.size(); }

 private:
  [[nodiscard]] Place keptPlace(std::size_t position) const;
  [[nodiscard]] Place keptBefore(EventNumber event) const;
  void keepCount();

  TraceFilter filter_;
  bool allPass_;
  SearchBudget budget_;
  EventNumber spacing_;
  std::vector<Rank> counts_{0};  // how many pass before each multiple of the spacing
  Place counted_;
  // Two, so that showing rows does not set back a count that is under way.
  EventReader counter_;
  EventReader finder_;
  std::string text_;
};

}  // namespace arche
