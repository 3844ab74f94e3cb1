// Every method takes a budget of work and keeps its place, so the caller can spread a search over many frames.
#include "engine/views/trace_search.h"

#include <algorithm>
#include <utility>

#include "engine/views/trace_row.h"

namespace arche {
namespace {

void lowerCase(std::string& text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
}

}  // namespace

TraceSearch::TraceSearch(TraceFilter filter, SearchBudget budget)
    : filter_(std::move(filter)), allPass_(filter_ == TraceFilter{}), budget_(budget), spacing_(budget.firstSpacing) {
  lowerCase(filter_.text);
}

bool TraceSearch::passes(const Program& program, const TraceEvent& event, const ValuePrinter& printer) {
  if (filter_.kinds != 0 && (filter_.kinds >> static_cast<unsigned>(event.kind()) & 1U) == 0) return false;
  if (filter_.part != kNone && !involves(program, event, filter_.part)) return false;
  if (filter_.text.empty()) return true;
  printRow(text_, program, printer, event);
  lowerCase(text_);
  return text_.find(filter_.text) != std::string::npos;
}

bool TraceSearch::count(const Timeline& timeline, std::int64_t& work) {
  const EventNumber all = timeline.furthest().events();
  if (allPass_) counted_ = {all, all};
  counter_.read(timeline, counted_.at, all, work,
                [&](EventNumber /*number*/, const TraceEvent& event, const ValuePrinter& printer) {
                  if (passes(timeline.program(), event, printer)) ++counted_.passed;
                  if (++counted_.at % spacing_ == 0) keepCount();
                });
  return counted_.at == all;
}

// When the counts outgrow their budget, every other one goes, so a run of any length takes the same memory.
void TraceSearch::keepCount() {
  counts_.push_back(counted_.passed);
  if (counts_.size() <= budget_.counts) return;
  const std::size_t kept = (counts_.size() + 1) / 2;
  for (std::size_t i = 0; i < kept; ++i) counts_[i] = counts_[2 * i];
  counts_.resize(kept);
  spacing_ *= 2;
}

void TraceSearch::dropFrom(EventNumber event) {
  if (event >= counted_.at) return;
  counted_ = keptBefore(event);
  if (!allPass_) counts_.resize(static_cast<std::size_t>(counted_.at / spacing_) + 1);
}

TraceSearch::Place TraceSearch::keptPlace(std::size_t position) const {
  return {static_cast<EventNumber>(position) * spacing_, counts_[position]};
}

TraceSearch::Place TraceSearch::keptBefore(EventNumber event) const {
  if (allPass_) return {event, event};
  return event == counted_.at ? counted_ : keptPlace(static_cast<std::size_t>(event / spacing_));
}

bool TraceSearch::moveTo(const Timeline& timeline, Place& place, EventNumber event, std::int64_t& work) {
  if (const Place kept = keptBefore(event); place.at > event || place.at < kept.at) place = kept;
  finder_.read(timeline, place.at, event, work,
               [&](EventNumber number, const TraceEvent& read, const ValuePrinter& printer) {
                 if (number >= event) return;
                 place = {number + 1, place.passed + (passes(timeline.program(), read, printer) ? 1 : 0)};
               });
  return place.at == event;
}

bool TraceSearch::find(const Timeline& timeline, Place& place, Rank rank, std::int64_t& work, const Found& found) {
  // Start from the last kept count at or below the rank, unless the caller is already between that and the rank.
  const auto position = static_cast<std::size_t>(std::ranges::upper_bound(counts_, rank) - counts_.begin()) - 1;
  const Place kept = allPass_ ? Place{rank, rank} : keptPlace(position);
  if (place.passed > rank || place.at < kept.at) place = kept;
  const EventNumber end = allPass_ ? rank + 1 : std::min(kept.at + spacing_, counted_.at);
  place.at = finder_.read(timeline, place.at, end, work,
                          [&](EventNumber number, const TraceEvent& event, const ValuePrinter& printer) {
                            if (passes(timeline.program(), event, printer))
                              found(place.passed++, number, event, printer);
                          });
  return place.passed > rank;
}

}  // namespace arche
