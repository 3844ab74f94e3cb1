// The rows of the trace that a view has on screen. web/src/view/frame.ts declares the shape of this JSON.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/base/json_writer.h"
#include "engine/views/trace_search.h"

namespace arche {

struct RowRequest {
  TraceFilter filter;
  std::optional<EventNumber> around;  // else the rows are around now
  std::int64_t rowsBefore = 0;
  std::int64_t rowsAfter = 0;
};

// Rows may be anywhere in the run, and take many frames to find. Until then it describes those that it has.
class TraceView {
 public:
  // Enough that a short run never shows a search under way.
  static constexpr std::int64_t kWorkInFrame = 20'000;

  explicit TraceView(SearchBudget budget = {}) : budget_(budget), search_({}, budget) {}

  std::string describe(const Timeline& timeline, const RowRequest& request, std::int64_t work = kWorkInFrame);
  // Whether the last request still needs work.
  [[nodiscard]] bool isSearching() const { return isSearching_; }
  // Works on the last request, and says whether it is ready.
  bool search(const Timeline& timeline, std::int64_t work);

  [[nodiscard]] std::size_t keptCounts() const { return search_.keptCounts(); }

 private:
  void follow(const Timeline& timeline);
  void forgetRows();
  bool findRows(const Timeline& timeline, std::int64_t work);
  bool writeNearbyRows(JsonWriter& json, const Timeline& timeline, std::int64_t work);

  SearchBudget budget_;
  RowRequest request_;
  TraceSearch search_;
  std::int64_t history_ = 0;
  TraceSearch::Place now_;
  TraceSearch::Place around_;
  TraceSearch::Place nextRow_;
  // The ranks that are wanted, and the JSON of those that have been found.
  Rank first_ = 0;
  Rank end_ = 0;
  std::map<Rank, std::string> rows_;
  bool isSearching_ = false;
};

}  // namespace arche
