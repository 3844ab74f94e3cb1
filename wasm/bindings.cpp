// The engine as JavaScript sees it. web/src/runtime.ts declares these members. Only numbers, strings and copies cross
// over: a view into WebAssembly's memory would go dead when that memory grows.
#include "wasm/bindings.h"

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/saved_inputs.h"
#include "engine/replay/pauser.h"
#include "engine/replay/timeline.h"
#include "engine/run/trace_printing.h"
#include "engine/views/activity_view.h"
#include "engine/views/live_view.h"
#include "engine/views/model_view.h"
#include "engine/views/numbering.h"
#include "engine/views/platform_view.h"
#include "engine/views/status_view.h"
#include "engine/views/trace_view.h"

namespace arche {
namespace {

using emscripten::val;

// JavaScript's strings stop at 512 MB, and their events take several times that.
constexpr std::size_t kMostTraceBytes = 200U << 20U;

Index asPartOrState(int number) { return fromView(static_cast<Index>(number)); }

// Several times may round up to one number, and a range that starts at that number holds them all.
Time earliestTimeOf(double nanoseconds) { return nanoseconds > 0 ? asTime(std::nextafter(nanoseconds, 0.0)) + 1 : 0; }

}  // namespace

class Engine : public LoadedRun {
 public:
  Answer load(const std::string& programText, const std::string& setup) {
    return attempt([&] {
      workbench.load(programText, setup);
      followTimeline();
    });
  }
  void followTimeline() override {
    timeline_ = &timeline();
    pauser_ = std::make_unique<Pauser>(*timeline_);
    met_.reset();
    traceView_ = TraceView();
    longestFlight_ = longestFlight(program());
  }

  double now() const { return timeAsNumber(timeline_->now()); }
  double end() const { return timeAsNumber(timeline_->spec().end); }
  double reached() const { return timeAsNumber(timeline_->reached()); }
  double eventCount() const { return static_cast<double>(timeline_->eventCount()); }
  bool isFinished() const { return timeline_->isFinished(); }
  bool hasScheduled() const { return timeline_->hasScheduled(); }
  double nextScheduled() const {
    const Time next = timeline_->cursor().nextTime(timeline_->spec().inputs);
    return next == kNever ? std::numeric_limits<double>::infinity() : timeAsNumber(next);
  }
  bool hasInputsAhead() const { return timeline_->cursor().inputsTaken() < timeline_->spec().inputs.size(); }
  bool autoplays() const { return workbench.setup().autoplay; }
  double endAfter(double time) const { return timeAsNumber(timeline_->endAfter(asTime(time))); }
  Answer setEnd(double time) {
    return attempt([&] { timeline_->setEnd(asTime(time)); });
  }
  bool isWindowFull() const { return timeline_->isWindowFull(); }

  bool seek(double time, double work) { return timeline_->seek(asTime(time), asWork(work)); }
  bool step(double work) { return timeline_->step(asWork(work)); }
  int play(double until, double work) {
    met_ = pauser_->play(asTime(until), asWork(work));
    return breakpointMet();
  }
  int breakpointMet() const { return met_ ? static_cast<int>(*met_) : -1; }
  void reset() { (*timeline_).reset(); }
  bool fillWindow(double work) { return timeline_->fillWindow(asWork(work)); }

  void clearBreakpoints() { pauser_->clear(); }
  void breakOnState(int part, int state) {
    pauser_->add(Breakpoint{Breakpoint::Kind::State, asPartOrState(part), asPartOrState(state)});
  }
  void breakOnMessage(int part, int message) {
    pauser_->add(Breakpoint{Breakpoint::Kind::Message, asPartOrState(part), static_cast<Index>(message)});
  }
  void breakOnError() { pauser_->add(Breakpoint{}); }
  Answer breakOnValues(const std::string& text) {
    return attempt([&] { pauser_->add(parseCondition(program(), timeline_->names(), text)); });
  }
  Answer holds(const std::string& text) {
    return attempt([&] {
      const bool isTrue = parseCondition(program(), timeline_->names(), text).condition.holds(timeline_->run());
      return std::string(isTrue ? "true" : "false");
    });
  }

  Answer inject(const std::string& port, const std::string& message, const std::string& payload) {
    return attempt(
        [&] { met_ = pauser_->give(injectInput(program(), timeline_->names(), port, message, parseJson(payload))); });
  }
  Answer push(const std::string& name, double amount, double duration) {
    return attempt([&] {
      const Time length = std::isinf(duration) ? kNever : asTime(duration);
      met_ = pauser_->give(pushInput(program(), timeline_->names(), name, amount, length));
    });
  }
  Answer fault(const std::string& described) {
    return attempt([&] { met_ = pauser_->give(faultInput(program(), timeline_->names(), parseJson(described))); });
  }
  Answer pushBody(const std::string& described) {
    return attempt([&] { met_ = pauser_->give(bodyInput(program(), parseJson(described))); });
  }
  // Hands MuJoCo's state at this time to the world, for a view of it.
  void showWorld(const val& world) const {
    const std::optional<MujocoPlant>& plant = timeline_->cursor().mujoco();
    if (!plant) return;
    const std::span<const double> state = plant->state();
    world.call<void>("show", emscripten::typed_memory_view(state.size(), state.data()), plant->pushes(program()));
  }
  Answer assign(const std::string& name, const std::string& value) {
    return attempt([&] { met_ = pauser_->give(assignInput(program(), timeline_->names(), name, parseJson(value))); });
  }
  Answer loadInputs(const std::string& bytes) {
    return attempt([&] { timeline_->restart(readSavedInputs(program(), timeline_->names(), bytes)); });
  }
  std::string inputs() const { return writeInputs(program(), timeline_->spec().inputs); }

  std::string inputsFile() const {
    const RunSpec& spec = timeline_->spec();
    return writeSavedInputs(program(), {spec.inputs, spec.chance, spec.seed});
  }
  std::string seed() const { return concat(timeline_->spec().seed); }

  Answer get(const std::string& name) {
    return attempt([&] {
      std::string json;
      timeline_->run().appendJson(json, timeline_->names().probe(name));
      return json;
    });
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
      timeline_->replay(earliestTimeOf(from), asTime(to), [&](const TraceEvent& event, const ValuePrinter& printer) {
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
      appendTraceLine(text, program(), timeline_->printer(number), timeline_->window().at(number));
    }
    val lines = val::object();
    lines.set("text", text);
    lines.set("first", static_cast<double>(from));
    lines.set("next", static_cast<double>(number));
    return lines;
  }

  std::string model() const { return describeModel(program(), timeline_->spec(), workbench.setup().plots); }
  std::string machine(int part) { return describeMachine(timeline_->run(), asPartOrState(part)); }
  std::string overview() { return describeOverview(timeline_->run()); }
  std::string collections(int part) { return describeCollections(timeline_->run(), asPartOrState(part)); }
  std::string waits() { return describeWaits(timeline_->run()); }
  std::string flights(double firstFresh, unsigned most) const {
    return describeFlights(*timeline_, longestFlight_, static_cast<EventNumber>(firstFresh), most);
  }
  std::string faults() { return describeFaults(timeline_->run()); }
  std::string timing() { return describeTiming(timeline_->run()); }
  std::string status() const { return describeStatus(*timeline_); }
  std::string rows(int part, unsigned kinds, const std::string& text, double around, int before, int after) {
    RowRequest request{{asPartOrState(part), kinds, text}, {}, before, after};
    if (around >= 0)
      request.around = static_cast<EventNumber>(std::min(around, static_cast<double>(kLargestExactInteger)));
    return traceView_.describe(*timeline_, request);
  }
  bool lacksRows() const { return traceView_.isSearching(); }
  bool findRows(double work) { return traceView_.search(*timeline_, asWork(work)); }

 private:
  [[nodiscard]] const Program& program() const { return timeline_->program(); }

  void writeEvent(JsonWriter& json, const TraceEvent& event, const ValuePrinter& printer) const {
    if (json.size() > kMostTraceBytes) {
      throw Refusal(concat("those events take more than ", kMostTraceBytes >> 20U, " MB; ask for a shorter range"));
    }
    appendEventJson(json.next(), program(), printer, event);
  }

  Timeline* timeline_ = nullptr;
  std::unique_ptr<Pauser> pauser_;
  std::optional<std::size_t> met_;
  TraceView traceView_;

  Time longestFlight_ = 0;
};

EMSCRIPTEN_BINDINGS(arche) {
  emscripten::value_object<Answer>("Answer").field("refused", &Answer::refused).field("text", &Answer::text);
  emscripten::class_<LoadedRun>("LoadedRun");
  emscripten::class_<Engine, emscripten::base<LoadedRun>>("Engine")
      .constructor<>()
      .function("load", &Engine::load)
      .function("now", &Engine::now)
      .function("end", &Engine::end)
      .function("reached", &Engine::reached)
      .function("eventCount", &Engine::eventCount)
      .function("isFinished", &Engine::isFinished)
      .function("hasScheduled", &Engine::hasScheduled)
      .function("nextScheduled", &Engine::nextScheduled)
      .function("hasInputsAhead", &Engine::hasInputsAhead)
      .function("autoplays", &Engine::autoplays)
      .function("endAfter", &Engine::endAfter)
      .function("setEnd", &Engine::setEnd)
      .function("isWindowFull", &Engine::isWindowFull)
      .function("seek", &Engine::seek)
      .function("step", &Engine::step)
      .function("play", &Engine::play)
      .function("breakpointMet", &Engine::breakpointMet)
      .function("reset", &Engine::reset)
      .function("fillWindow", &Engine::fillWindow)
      .function("clearBreakpoints", &Engine::clearBreakpoints)
      .function("breakOnState", &Engine::breakOnState)
      .function("breakOnMessage", &Engine::breakOnMessage)
      .function("breakOnError", &Engine::breakOnError)
      .function("breakOnValues", &Engine::breakOnValues)
      .function("holds", &Engine::holds)
      .function("inject", &Engine::inject)
      .function("push", &Engine::push)
      .function("fault", &Engine::fault)
      .function("pushBody", &Engine::pushBody)
      .function("showWorld", &Engine::showWorld)
      .function("loadInputs", &Engine::loadInputs)
      .function("inputs", &Engine::inputs)
      .function("inputsFile", &Engine::inputsFile)
      .function("seed", &Engine::seed)
      .function("assign", &Engine::assign)
      .function("get", &Engine::get)
      .function("trace", &Engine::trace)
      .function("traceRange", &Engine::traceRange)
      .function("traceText", &Engine::traceText)
      .function("model", &Engine::model)
      .function("machine", &Engine::machine)
      .function("overview", &Engine::overview)
      .function("collections", &Engine::collections)
      .function("waits", &Engine::waits)
      .function("flights", &Engine::flights)
      .function("faults", &Engine::faults)
      .function("timing", &Engine::timing)
      .function("status", &Engine::status)
      .function("lacksRows", &Engine::lacksRows)
      .function("findRows", &Engine::findRows)
      .function("rows", &Engine::rows);
}

}  // namespace arche
