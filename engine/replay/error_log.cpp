// A replay meets the same errors again, so the run's own count says which are new. A run may have millions, so their
// times are thinned to one for each stretch, and the stretches double as needed.
#include "engine/replay/error_log.h"

#include <algorithm>

#include "engine/run/trace_printing.h"

namespace arche {
namespace {

ErrorLog::Entry entryOf(const TraceEvent& event, const Run& run) {
  ErrorLog::Entry entry{run.eventsTraced() - 1, event.time, {}};
  appendEventText(entry.text, run.program(), run.values(), event);
  return entry;
}

}  // namespace

void ErrorLog::note(const TraceEvent& event, const Run& run) {
  if (run.errorCount() <= count_) return;
  count_ = run.errorCount();
  if (!first_) first_ = entryOf(event, run);
  if (run.hasEnded()) fatal_ = entryOf(event, run);
  addTime(event.time);
}

void ErrorLog::addTime(Time time) {
  const auto shareStretch = [this](Time a, Time b) { return a / stretch_ == b / stretch_; };
  if (!times_.empty() && shareStretch(times_.back(), time)) return;
  times_.push_back(time);
  while (times_.size() > kMostTimes) {
    stretch_ *= 2;
    times_.erase(std::unique(times_.begin(), times_.end(), shareStretch), times_.end());
  }
}

void ErrorLog::dropAfter(const Run& run) {
  if (run.errorCount() == count_) return;
  count_ = run.errorCount();
  fatal_.reset();
  if (count_ == 0) first_.reset();
  times_.erase(count_ == 0 ? times_.begin() : std::ranges::upper_bound(times_, run.now()), times_.end());
  stretch_ = 1;
}

}  // namespace arche
