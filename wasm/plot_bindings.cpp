// A run's plots as JavaScript sees them. web/src/plot-engine.ts declares these members.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <memory>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/program/names.h"
#include "engine/replay/look_back.h"
#include "engine/replay/series_file.h"
#include "engine/views/platform_view.h"
#include "wasm/bindings.h"

namespace arche {
namespace {

using emscripten::val;

val copyOf(const std::vector<double>& numbers) {
  return val::global("Float64Array").new_(val(emscripten::typed_memory_view(numbers.size(), numbers.data())));
}

val columnsOf(const Points& points) {
  val columns = val::object();
  columns.set("t", copyOf(points.times));
  columns.set("v", copyOf(points.values));
  return columns;
}

class Plots {
 public:
  explicit Plots(const LoadedRun& run)
      : workbench_(run.workbench),
        timeline_(run.timeline()),
        lookBack_(timeline_),
        whole_(timeline_),
        closeUp_(timeline_) {}

  Answer watch(const std::string& name) {
    return attempt([&] { timeline_.watch(name); });
  }
  Answer unwatch(const std::string& name) {
    return attempt([&] { timeline_.unwatch(name); });
  }
  std::string watches() {
    JsonWriter json;
    json.array(timeline_.watches(), [&](Watch& watched) { describeWatch(json, watched); });
    return json.take();
  }
  val points(unsigned position, double from, double to, double grain) {
    return columnsOf(timeline_.points(timeline_.watches().at(position), asTime(from), asTime(to), asTime(grain)));
  }
  // The same value in the pinned run, with its own labels as JSON. Null when there is none.
  val pinnedPoints(unsigned position, double from, double to, double grain) {
    Comparison* const comparison = workbench_.comparison();
    Watch* const pinned = comparison == nullptr ? nullptr : comparison->find(timeline_.watches().at(position).name());
    if (pinned == nullptr) return val::null();
    val columns = columnsOf(comparison->timeline().points(*pinned, asTime(from), asTime(to), asTime(grain)));
    JsonWriter json;
    pinned->hasLabels() ? json.array(pinned->labels()) : json.null();
    columns.set("labels", json.take());
    return columns;
  }

  bool hasLateWatches() const { return timeline_.hasLateWatches(); }
  bool catchUpWatches(double work) { return timeline_.catchUpWatches(asWork(work)); }
  bool lacksCloseUp(double from, double to) const { return timeline_.lacksCloseUp(asTime(from), asTime(to)); }
  bool sampleCloseUp(double from, double to, double work) {
    return timeline_.sampleCloseUp(asTime(from), asTime(to), asWork(work));
  }

  bool lookBackTo(double time, double work) { return lookBack_.seek(asTime(time), asWork(work)); }
  // Each watched value where `lookBackTo` has arrived, as `get` writes it.
  std::string valuesThen() {
    JsonWriter json;
    json.array(timeline_.watches(), [&](const Watch& watched) { lookBack_.appendJson(json.next(), watched.probe()); });
    return json.take();
  }

  // The whole run's schedule is kept apart, so that zooming out again replays nothing.
  bool recordSchedule(const val& request, double work) {
    const auto time = [&](const char* name) { return asTime(request[name].as<double>()); };
    shown_ = request["isWhole"].as<bool>() ? &whole_ : &closeUp_;
    return shown_->record(
        {time("from"), time("to"), time("grain"), request["firstLane"].as<Index>(), request["laneCount"].as<Index>()},
        asWork(work));
  }
  std::string schedule() const { return describeSchedule(timeline_.program(), *shown_); }

  void beginFile() { file_ = std::make_unique<SeriesFile>(timeline_); }
  val continueFile(double work) {
    val piece = val::object();
    piece.set("text", file_->next(asWork(work)));
    piece.set("reached", timeAsNumber(file_->reached()));
    piece.set("isLast", file_->isComplete());
    return piece;
  }
  void dropFile() { file_ = nullptr; }

 private:
  void describeWatch(JsonWriter& json, Watch& watched) {
    // Reading it now gives the present value its label, if it is new.
    watched.number(timeline_.run());
    json.beginObject();
    json.key("name").value(watched.name());
    json.key("stepped").value(watched.series().isStepped());
    json.key("thinned").value(watched.series().isThinned());
    json.key("isBool").value(watched.probe().type == kBool);
    json.key("isDuration").value(readsDuration(timeline_.run().program(), watched.probe()));
    json.key("labels");
    watched.hasLabels() ? json.array(watched.labels()) : json.null();
    json.endObject();
  }

  const Workbench& workbench_;
  Timeline& timeline_;
  LookBack lookBack_;
  Schedule whole_;
  Schedule closeUp_;
  Schedule* shown_ = &whole_;
  std::unique_ptr<SeriesFile> file_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(arche_plots) {
  emscripten::class_<Plots>("Plots")
      .constructor<const LoadedRun&>()
      .function("watch", &Plots::watch)
      .function("unwatch", &Plots::unwatch)
      .function("watches", &Plots::watches)
      .function("points", &Plots::points)
      .function("pinnedPoints", &Plots::pinnedPoints)
      .function("hasLateWatches", &Plots::hasLateWatches)
      .function("catchUpWatches", &Plots::catchUpWatches)
      .function("lacksCloseUp", &Plots::lacksCloseUp)
      .function("sampleCloseUp", &Plots::sampleCloseUp)
      .function("lookBackTo", &Plots::lookBackTo)
      .function("valuesThen", &Plots::valuesThen)
      .function("recordSchedule", &Plots::recordSchedule)
      .function("schedule", &Plots::schedule)
      .function("beginFile", &Plots::beginFile)
      .function("continueFile", &Plots::continueFile)
      .function("dropFile", &Plots::dropFile);
}

}  // namespace arche
