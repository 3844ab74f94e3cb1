// Each call does a bounded amount of work and goes on where the last one stopped, so a search through a long run never
// holds up a frame.
#include "engine/views/trace_view.h"

#include <algorithm>
#include <vector>

#include "engine/views/trace_row.h"

namespace arche {

void TraceView::forgetRows() {
  now_ = around_ = nextRow_ = {};
  first_ = end_ = 0;
  rows_.clear();
}

void TraceView::follow(const Timeline& timeline) {
  if (history_ == timeline.history()) return;
  search_.dropFrom(timeline.eventsKeptSince(history_));
  history_ = timeline.history();
  forgetRows();
}

bool TraceView::search(const Timeline& timeline, std::int64_t work) {
  follow(timeline);
  isSearching_ = !search_.count(timeline, work) || !findRows(timeline, work);
  return !isSearching_;
}

// Among the events that have been counted so far.
bool TraceView::findRows(const Timeline& timeline, std::int64_t work) {
  // Find how many events pass before now, and before the event that the rows are to be around.
  const TraceSearch::Place counted = search_.counted();
  const auto moveTo = [&](TraceSearch::Place& place, EventNumber event) {
    return search_.moveTo(timeline, place, std::min(event, counted.at), work);
  };
  if (!moveTo(now_, timeline.eventCount()) || (request_.around && !moveTo(around_, *request_.around))) {
    rows_.clear();
    return false;
  }

  // That gives the ranks that are wanted. Rows that are still among them are kept from the last frame.
  const Rank middle = (request_.around ? around_ : now_).passed;
  first_ = std::max<Rank>(middle - request_.rowsBefore, 0);
  end_ = std::min(middle + request_.rowsAfter, counted.passed);
  const auto isWanted = [&](Rank rank) { return rank >= first_ && rank < end_; };
  std::erase_if(rows_, [&](const auto& row) { return !isWanted(row.first); });

  // Read the missing ones.
  const TraceSearch::Found keep = [&](Rank rank, EventNumber number, const TraceEvent& event,
                                      const ValuePrinter& printer) {
    if (isWanted(rank)) rows_[rank] = describeRow(timeline.program(), printer, event, number);
  };
  for (Rank rank = first_; rank < end_; ++rank) {
    if (!rows_.contains(rank) && !search_.find(timeline, nextRow_, rank, work, keep)) return false;
  }
  return true;
}

// The count starts from 0 and may take long to come this far. Meanwhile the latest events are at hand in the window.
bool TraceView::writeNearbyRows(JsonWriter& json, const Timeline& timeline, std::int64_t work) {
  const TraceWindow& window = timeline.window();
  const EventNumber end = request_.around.value_or(timeline.eventCount());
  if (end <= search_.counted().at || end > window.end()) return false;
  std::vector<EventNumber> found;
  for (EventNumber number = end - 1; number >= std::max(window.first(), end - work); --number) {
    if (std::ssize(found) == request_.rowsBefore) break;
    if (search_.passes(timeline.program(), window.at(number), timeline.printer(number))) found.push_back(number);
  }
  std::ranges::reverse(found);
  for (const EventNumber number : found) {
    json.next() += describeRow(timeline.program(), timeline.printer(number), window.at(number), number);
  }
  return !found.empty();
}

std::string TraceView::describe(const Timeline& timeline, const RowRequest& request, std::int64_t work) {
  if (request.filter != request_.filter) {
    search_ = TraceSearch(request.filter, budget_);
    forgetRows();
  }
  request_ = request;
  follow(timeline);

  // Counting and finding each get the whole budget, so that rows appear while a long count goes on.
  std::int64_t countingWork = work;
  const bool isCounted = search_.count(timeline, countingWork);
  const bool hasRows = findRows(timeline, work);
  isSearching_ = !isCounted || !hasRows;
  const TraceSearch::Place counted = search_.counted();

  JsonWriter json;
  json.beginObject();
  json.key("rows").beginArray();
  constexpr std::int64_t kNearbyShare = 8;
  const bool showsNearby = writeNearbyRows(json, timeline, work / kNearbyShare);
  if (!showsNearby && hasRows) {
    for (const auto& row : rows_) json.next() += row.second;
  }
  json.endArray();
  json.key("count").value(timeline.eventCount());
  json.key("matches").value(now_.passed);
  json.key("earlier").value(!showsNearby && hasRows && first_ > 0);
  json.key("later").value(!showsNearby && hasRows ? counted.passed - end_ : 0);
  json.key("progress");
  const auto all = static_cast<double>(timeline.furthest().events());
  isSearching_ ? json.value(static_cast<double>(counted.at) / all) : json.null();
  json.key("keptFrom").null();
  json.endObject();
  return json.take();
}

}  // namespace arche
