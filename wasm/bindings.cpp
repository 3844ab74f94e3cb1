// The engine as JavaScript sees it. web/src/runtime.ts declares these members. Only numbers, strings and copies cross
// over: a view into WebAssembly's memory would go dead when that memory grows.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "engine/program/json.h"
#include "engine/program/program_json.h"
#include "engine/replay/timeline.h"
#include "engine/replay/view/json_writer.h"
#include "engine/replay/view/live_view.h"
#include "engine/replay/view/model_view.h"
#include "engine/replay/view/trace_view.h"

namespace arche {
namespace {

using emscripten::val;

// JavaScript's strings stop at 512 MB, and their events take several times that.
constexpr std::size_t kMostTraceBytes = 200U << 20U;

// What a call that may refuse gives back. An exception would reach JavaScript without its text.
struct Answer {
  bool refused = false;
  std::string text;
};

template <typename Call>
Answer attempt(Call call) {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return {};
    } else {
      return {false, call()};
    }
  } catch (const std::exception& error) {
    return {true, error.what()};
  }
}

Time asTime(double nanoseconds) { return static_cast<Time>(std::min(nanoseconds, static_cast<double>(kLongestRun))); }
std::int64_t asWork(double work) { return std::isinf(work) ? Run::kUnlimitedWork : static_cast<std::int64_t>(work); }
Index asPartOrState(int number) { return fromView(static_cast<Index>(number)); }

val copyOf(const std::vector<double>& numbers) {
  return val::global("Float64Array").new_(val(emscripten::typed_memory_view(numbers.size(), numbers.data())));
}

class Engine {
 public:
  Answer load(const std::string& program, const std::string& setup) {
    return attempt([&] {
      program_ = readProgram(program);
      timeline_ = std::make_unique<Timeline>(program_, readSetup(program_, setup));
      longestFlight_ = longestFlight(program_);
    });
  }

  double now() const { return static_cast<double>(timeline_->now()); }
  double end() const { return static_cast<double>(timeline_->setup().end); }
  double reached() const { return static_cast<double>(timeline_->reached()); }
  double eventCount() const { return static_cast<double>(timeline_->eventCount()); }
  bool isFinished() const { return timeline_->isFinished(); }
  bool hasScheduled() const { return timeline_->hasScheduled(); }
  bool hasLateWatches() const { return timeline_->hasLateWatches(); }
  bool isWindowFull() const { return timeline_->isWindowFull(); }

  bool seek(double time, double work) { return timeline_->seek(asTime(time), asWork(work)); }
  bool step(double work) { return timeline_->step(asWork(work)); }
  int play(double until, double work) {
    const auto met = timeline_->play(asTime(until), breakpoints_, asWork(work));
    return met ? static_cast<int>(*met) : -1;
  }
  void reset() { (*timeline_).reset(); }
  bool catchUpWatches(double work) { return timeline_->catchUpWatches(asWork(work)); }
  bool lacksCloseUp(double from, double to) const { return timeline_->lacksCloseUp(asTime(from), asTime(to)); }
  bool sampleCloseUp(double from, double to, double work) {
    return timeline_->sampleCloseUp(asTime(from), asTime(to), asWork(work));
  }
  bool fillWindow(double work) { return timeline_->fillWindow(asWork(work)); }

  void clearBreakpoints() { breakpoints_.clear(); }
  void breakOnState(int part, int state) {
    breakpoints_.push_back({Breakpoint::Kind::State, asPartOrState(part), asPartOrState(state)});
  }
  void breakOnMessage(int part, int message) {
    breakpoints_.push_back({Breakpoint::Kind::Message, asPartOrState(part), static_cast<Index>(message)});
  }
  void breakOnError() { breakpoints_.emplace_back(); }

  Answer inject(const std::string& port, const std::string& message, const std::string& payload) {
    return attempt([&] {
      timeline_->addInput(messageInput(program_, timeline_->names(), Input::Kind::Inject, timeline_->now(), port,
                                       message, parseJson(payload)));
    });
  }
  Answer push(const std::string& name, double amount, double duration) {
    return attempt([&] {
      const Time length = std::isinf(duration) ? kNever : asTime(duration);
      timeline_->addInput(pushInput(program_, timeline_->names(), timeline_->now(), name, amount, length));
    });
  }
  Answer loadInputs(const std::string& bytes) {
    return attempt([&] { timeline_->restart(readInputs(program_, timeline_->names(), bytes)); });
  }
  std::string inputs() const {
    std::string json;
    appendInputsJson(json, program_, timeline_->setup().inputs);
    return json;
  }

  Answer get(const std::string& name) {
    return attempt([&] {
      std::string json;
      timeline_->run().appendJson(json, timeline_->names().probe(name));
      return json;
    });
  }
  Answer watch(const std::string& name) {
    return attempt([&] { timeline_->watch(name); });
  }
  Answer unwatch(const std::string& name) {
    return attempt([&] { timeline_->unwatch(name); });
  }
  std::string watches() {
    JsonWriter json;
    json.array(timeline_->watches(), [&](Watch& watched) { describeWatch(json, watched); });
    return json.take();
  }
  val points(unsigned position, double from, double to, double grain) {
    const Points found = timeline_->points(timeline_->watches().at(position), asTime(from), asTime(to), asTime(grain));
    val columns = val::object();
    columns.set("t", copyOf(found.times));
    columns.set("v", copyOf(found.values));
    return columns;
  }

  Answer trace() {
    return attempt([&] {
      timeline_->fillWindow();
      JsonWriter json;
      json.beginArray();
      for (EventNumber number = timeline_->firstKept(); number < timeline_->eventCount(); ++number) {
        writeEvent(json, timeline_->window().at(number), timeline_->printer(number));
      }
      json.endArray();
      return json.take();
    });
  }
  Answer traceRange(double from, double to) {
    return attempt([&] {
      JsonWriter json;
      json.beginArray();
      timeline_->replay(asTime(from), asTime(to), [&](const TraceEvent& event, const ValuePrinter& printer) {
        writeEvent(json, event, printer);
      });
      json.endArray();
      return json.take();
    });
  }
  // The lines of the text trace, from the event numbered `first` or the oldest that is kept, up to now.
  val traceText(double first) {
    const EventNumber next = timeline_->eventCount();
    EventNumber from = std::min(static_cast<EventNumber>(first), next);
    if (from < timeline_->firstKept()) timeline_->fillWindow();
    from = std::max(from, timeline_->firstKept());
    std::string text;
    EventNumber number = from;
    for (; number < next && text.size() < kMostTraceBytes; ++number) {
      appendTraceLine(text, program_, timeline_->printer(number), timeline_->window().at(number));
    }
    val lines = val::object();
    lines.set("text", text);
    lines.set("first", static_cast<double>(from));
    lines.set("next", static_cast<double>(number));
    return lines;
  }

  std::string model() const { return describeModel(program_, timeline_->setup()); }
  std::string machine(int part) { return describeMachine(timeline_->run(), asPartOrState(part)); }
  std::string overview() { return describeOverview(timeline_->run()); }
  std::string flights(double firstFresh, unsigned most) const {
    return describeFlights(*timeline_, longestFlight_, static_cast<EventNumber>(firstFresh), most);
  }
  std::string rows(int part, unsigned kinds, const std::string& text, double before, unsigned count, unsigned ahead) {
    RowRequest request{{asPartOrState(part), kinds, text}, {}, count, ahead};
    if (before >= 0) request.before = static_cast<EventNumber>(before);
    return traceView_.describe(*timeline_, request);
  }

 private:
  void writeEvent(JsonWriter& json, const TraceEvent& event, const ValuePrinter& printer) const {
    if (json.size() > kMostTraceBytes) {
      throw Refusal(concat("those events take more than ", kMostTraceBytes >> 20U, " MB; ask for a shorter range"));
    }
    appendEventJson(json.next(), program_, printer, event);
  }

  void describeWatch(JsonWriter& json, Watch& watched) {
    // Reading it now gives the present value its label, if it is new.
    watched.number(timeline_->run());
    json.beginObject();
    json.key("name").value(watched.name());
    json.key("stepped").value(watched.series().isStepped());
    json.key("thinned").value(watched.series().isThinned());
    json.key("isBool").value(watched.probe().type == kBool);
    json.key("isDuration").value(watched.probe().type == kDuration);
    json.key("labels");
    watched.hasLabels() ? json.array(watched.labels()) : json.null();
    json.endObject();
  }

  Program program_;
  std::unique_ptr<Timeline> timeline_;
  std::vector<Breakpoint> breakpoints_;
  TraceView traceView_;
  Time longestFlight_ = 0;
};

}  // namespace

EMSCRIPTEN_BINDINGS(arche) {
  emscripten::value_object<Answer>("Answer").field("refused", &Answer::refused).field("text", &Answer::text);
  emscripten::class_<Engine>("Engine")
      .constructor<>()
      .function("load", &Engine::load)
      .function("now", &Engine::now)
      .function("end", &Engine::end)
      .function("reached", &Engine::reached)
      .function("eventCount", &Engine::eventCount)
      .function("isFinished", &Engine::isFinished)
      .function("hasScheduled", &Engine::hasScheduled)
      .function("hasLateWatches", &Engine::hasLateWatches)
      .function("isWindowFull", &Engine::isWindowFull)
      .function("seek", &Engine::seek)
      .function("step", &Engine::step)
      .function("play", &Engine::play)
      .function("reset", &Engine::reset)
      .function("catchUpWatches", &Engine::catchUpWatches)
      .function("lacksCloseUp", &Engine::lacksCloseUp)
      .function("sampleCloseUp", &Engine::sampleCloseUp)
      .function("fillWindow", &Engine::fillWindow)
      .function("clearBreakpoints", &Engine::clearBreakpoints)
      .function("breakOnState", &Engine::breakOnState)
      .function("breakOnMessage", &Engine::breakOnMessage)
      .function("breakOnError", &Engine::breakOnError)
      .function("inject", &Engine::inject)
      .function("push", &Engine::push)
      .function("loadInputs", &Engine::loadInputs)
      .function("inputs", &Engine::inputs)
      .function("get", &Engine::get)
      .function("watch", &Engine::watch)
      .function("unwatch", &Engine::unwatch)
      .function("watches", &Engine::watches)
      .function("points", &Engine::points)
      .function("trace", &Engine::trace)
      .function("traceRange", &Engine::traceRange)
      .function("traceText", &Engine::traceText)
      .function("model", &Engine::model)
      .function("machine", &Engine::machine)
      .function("overview", &Engine::overview)
      .function("flights", &Engine::flights)
      .function("rows", &Engine::rows);
}

}  // namespace arche
