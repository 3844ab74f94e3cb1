// A run may have millions of errors and inputs, so the marks are thinned to what a scrubber can show.
#include "engine/views/status_view.h"

#include <algorithm>
#include <functional>

#include "engine/base/json_writer.h"
#include "engine/run/network/statistics.h"

namespace arche {
namespace {

// More than a scrubber can show apart.
constexpr Time kMostMarks = 200;

void writeError(JsonWriter& json, const std::optional<ErrorLog::Entry>& entry) {
  if (!entry) return json.null();
  json.beginObject();
  json.key("index").value(entry->number);
  json.key("t").value(timeAsNumber(entry->time));
  json.key("text").value(entry->text);
  json.endObject();
}

// Visits the first item in each stretch up to `reached`. The stretches stay put as that grows, so marks do not flicker.
template <typename Items, typename TimeOf, typename Visit>
void forEachMark(const Items& items, Time reached, TimeOf timeOf, Visit visit) {
  Time stretch = 1;
  while (reached / stretch >= kMostMarks) stretch *= 2;
  for (auto item = items.begin(); item != items.end() && std::invoke(timeOf, *item) <= reached;) {
    visit(*item);
    item =
        std::ranges::lower_bound(item, items.end(), (std::invoke(timeOf, *item) / stretch + 1) * stretch, {}, timeOf);
  }
}

}  // namespace

std::string describeStatus(const Timeline& timeline) {
  const ErrorLog& errors = timeline.errors();
  JsonWriter json;
  json.beginObject();
  json.key("errorCount").value(errors.count());
  writeError(json.key("firstError"), errors.first());
  writeError(json.key("fatalError"), errors.fatal());
  json.key("errorTimes").beginArray();
  forEachMark(errors.times(), timeline.reached(), std::identity(), [&](Time time) { json.value(timeAsNumber(time)); });
  json.endArray();
  json.key("inputTimes").beginArray();
  forEachMark(timeline.spec().inputs, timeline.reached(), &Input::time, [&](const Input& input) {
    // Readings come all the time, and would say nothing.
    if (!input.isReading()) json.value(timeAsNumber(input.time));
  });
  json.endArray();
  const std::optional<SolverStatistics> statistics =
      statisticsOf(timeline.cursor().run.program(), timeline.cursor().run.solver());
  json.key("solver").value(statistics ? statistics->text() : "");
  json.endObject();
  return json.take();
}

}  // namespace arche
