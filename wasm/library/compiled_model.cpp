// A model that is read once and then run many times, as JavaScript sees it. web/package/library.ts declares these
// members.
#include <emscripten/bind.h>

#include <memory>
#include <utility>

#include "engine/compile/plans/case_compiler.h"
#include "engine/drive/core/case_json.h"
#include "engine/drive/experiments/sweep.h"
#include "engine/program/measures.h"
#include "engine/run/trace_printing.h"
#include "wasm/compiler/read_model.h"
#include "wasm/compiler/requests.h"

namespace arche {
namespace {

using emscripten::val;

// Writes a run's events as they come; or with `isQuiet`, only its errors.
class EventWriter final : public TraceSink {
 public:
  EventWriter(const Run& run, JsonWriter& json, bool isQuiet) : run_(run), json_(json), isQuiet_(isQuiet) {}

  void write(const TraceEvent& event) override {
    constexpr std::size_t kMostBytes = 200U << 20U;
    if (json_.size() > kMostBytes)
      throw Refusal("this run's events take more than 200 MB; use `load` and `traceRange`");
    if (!isQuiet_ || event.kind() == TraceKind::Error)
      appendEventJson(json_.next(), run_.program(), run_.values(), event);
  }
  [[nodiscard]] bool wantsEverything() const override { return !isQuiet_; }

 private:
  const Run& run_;
  JsonWriter& json_;
  bool isQuiet_;
};

class CompiledModel : public ReadModel {
 public:
  val run(const val& request) {
    return answer([&](JsonWriter& json, val& /*result*/) {
      const Prepared& prepared = prepare(request, {&plainRun()});
      const TestCase& plain = prepared.cases[0];
      const Program& program = *plain.program;
      const SavedInputs given = surroundingsIn(request).inputsFor(program);
      RunSpec spec = specOf(plain, seedIn(request, "seed", given.seed.value_or(program.seed)), given);
      spec.end = lengthIn(request).value_or(spec.end);
      const std::vector<NamedProbe> watched = watchedIn(request, program);

      Driver driver(prepared.runner->executableOf(plain), spec);
      Run& run = driver.run;
      const bool hasTrace = request["trace"].as<bool>();
      json.key("seed").exactInteger(spec.seed);
      json.key("events").beginArray();
      EventWriter writer(run, json, !hasTrace);
      driver.drive({spec.inputs}, spec.end, &writer);
      json.endArray();
      json.key("end").exactInteger(run.now());
      json.key("final").beginObject();
      for (const NamedProbe& value :
           watched.empty() ? finalValues(program, run.state().platform.faults.count > 0) : watched)
        run.appendJson(json.key(value.name).next(), value.probe);
      json.endObject();
    });
  }

  val test(const val& request) {
    return answer([&](JsonWriter& json, val& /*result*/) {
      const Prepared& prepared = prepare(request, casesIn(request), lengthIn(request));
      const Surroundings surroundings = surroundingsIn(request);
      const std::vector<TestCase>& cases = prepared.cases;
      std::vector<SavedInputs> inputs;
      inputs.reserve(cases.size());
      for (const TestCase& each : cases) inputs.push_back(surroundings.inputsFor(*each.program));
      const SeedRange seeds = seedsIn(request, inputs[0].seed.value_or(cases[0].program->seed));
      std::uint64_t passes = 0;
      json.key("format").value(1);
      json.key("cases").beginArray();
      for (std::uint64_t number = 0; number < seeds.count() * cases.size(); ++number) {
        const auto row = static_cast<std::size_t>(number % cases.size());
        const CaseResult result =
            prepared.runner->run(cases[row], seeds.first + number / cases.size(), always_, {.inputs = &inputs[row]});
        if (result.verdict() == Verdict::Pass) ++passes;
        appendCaseJson(json.next(), result, "");
      }
      json.endArray();
      json.key("passed").value(passes);
      json.key("failed").value(seeds.count() * cases.size() - passes);
    });
  }

  val sweep(const val& request) {
    return answer([&](JsonWriter& json, val& /*result*/) {
      const std::uint64_t ownSeed = prepare(request, {&plainRun()}).cases[0].program->seed;
      SweepRequest asked{.selection = selectionIn(request),
                         .watch = emscripten::vecFromJSArray<std::string>(request["watch"]),
                         .seeds = seedsIn(request, ownSeed),
                         .length = lengthIn(request),
                         .plant = plantIn(request),
                         .surroundings = surroundingsIn(request)};
      for (const std::string& text : emscripten::vecFromJSArray<std::string>(request["sweeps"]))
        asked.axes.push_back(readSweepAxis(text));
      if (request["test"].as<bool>()) asked.cases = casesIn(request);
      Sweep sweep(model(), std::move(asked));
      for (std::uint64_t number = 0; number < sweep.runCount(); ++number) sweep.take(sweep.run(number, always_));
      sweep.write(json.key("sweep"));
    });
  }

 private:
  void forgetCases() override { prepared_.reset(); }

  struct Prepared {
    std::vector<std::string> settings;
    std::vector<const CheckedCase*> chosen;
    std::optional<Time> length;
    std::vector<TestCase> cases;
    std::optional<CaseRunner> runner;
  };

  // What was last compiled is kept, so another seed costs only its run.
  const Prepared& prepare(const val& request, const std::vector<const CheckedCase*>& chosen,
                          std::optional<Time> length = {}) {
    const Selection selection = selectionIn(request);
    if (prepared_ && prepared_->settings == selection.settings && prepared_->chosen == chosen &&
        prepared_->length == length)
      return *prepared_;
    refuseErrors(instantiate(model(), selection));
    auto fresh = std::make_unique<Prepared>(Prepared{
        selection.settings, chosen, length, compileCases(model(), chosen, selection, plantIn(request), length)});
    fresh->runner.emplace(fresh->cases);
    prepared_ = std::move(fresh);
    return *prepared_;
  }

  [[nodiscard]] std::vector<const CheckedCase*> casesIn(const val& request) const {
    const auto wanted = request["case"].as<std::string>();
    return cases().empty() && wanted.empty() ? std::vector{&plainRun()} : chooseCases(cases(), wanted);
  }

  static SeedRange seedsIn(const val& request, std::uint64_t otherwise) {
    const std::uint64_t first = seedIn(request, "seed", otherwise);
    return {first, seedIn(request, "lastSeed", first)};
  }

  static Surroundings surroundingsIn(const val& request) {
    return {[text = request["inputs"].as<std::string>()](const Program& program) {
      return text.empty() ? SavedInputs() : readSavedInputs(program, Names(program), text);
    }};
  }

  static std::vector<NamedProbe> watchedIn(const val& request, const Program& program) {
    std::vector<NamedProbe> watched;
    const std::vector<std::string> wanted = emscripten::vecFromJSArray<std::string>(request["watch"]);
    if (wanted.empty()) return watched;
    const Names names(program);
    for (const std::string& name : wanted) watched.push_back({name, names.probe(name)});
    return watched;
  }

  std::unique_ptr<Prepared> prepared_;
  GoesOn always_ = [] { return true; };
};

}  // namespace

EMSCRIPTEN_BINDINGS(compiled_model) {
  emscripten::class_<CompiledModel, emscripten::base<ReadModel>>("CompiledModel")
      .constructor<>()
      .function("run", &CompiledModel::run)
      .function("test", &CompiledModel::test)
      .function("sweep", &CompiledModel::sweep);
}

}  // namespace arche
