// A point is compiled as `--set` would compile it, so a sweep can change anything that a setting can.
#include "engine/drive/experiments/sweep.h"

#include <algorithm>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/drive/core/case_json.h"
#include "engine/program/measures.h"

namespace arche {
namespace {

std::vector<std::string> statisticMeans(const Program& program) {
  std::vector<std::string> names;
  for (const NamedProbe& value : finalValues(program, false)) {
    if (value.probe.kind == Probe::Kind::Measure && value.probe.measure.figure == Figure::Mean)
      names.push_back(value.name);
  }
  return names;
}

Probe measurable(const Program& program, const Names& names, const std::string& name) {
  Probe probe = names.probe(name);
  const bool isNumber =
      probe.type != kNone && (program.types[probe.type].isNumber() || probe.type == kBool || probe.type == kDuration);
  if (!isNumber) throw Refusal(concat('`', name, "` has no mean; watch a number, a duration or a bool"));
  return probe;
}

// The value as the model has it, so that `5ms` is nanoseconds and `Mode.Run` is "Run".
std::string jsonOfSetting(const Program& program, const Names& names, const std::string& name,
                          const std::string& text) {
  std::string json;
  try {
    const Probe probe = names.probe(name);
    if (probe.kind == Probe::Kind::Param || probe.kind == Probe::Kind::Var) {
      ValuePrinter(program, {}).appendJson(json, probe.type, &program.data[probe.slot]);
      return json;
    }
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): it is a setting of the solver
  }
  const Json parsed = Json::parse(text, nullptr, false);
  parsed.is_number() ? appendJsonNumber(json, parsed.get<double>()) : appendJsonString(json, text);
  return json;
}

}  // namespace

struct Sweep::Built {
  std::vector<TestCase> cases;
  std::optional<CaseRunner> runner;
  std::vector<std::vector<Probe>> probes;  // for each case
};

Sweep::Sweep(Model model, SweepRequest request) : model_(std::move(model)), request_(std::move(request)) {
  if (request_.cases.empty()) request_.cases.push_back(&plainRun());
  listPoints();
  for (std::size_t point = 0; point < points_.size(); ++point) {
    try {
      check(point);
    } catch (const Refusal& refusal) {
      const std::vector<std::string> settings = selectionAt(point).settings;
      throw Refusal(concat("with ", listed(std::span(settings).last(request_.axes.size())), ": ", refusal.what()));
    }
  }
}

void Sweep::listPoints() {
  const std::vector<SweepAxis>& axes = request_.axes;
  if (axes.empty()) throw Refusal("a sweep needs a name and its values");
  double count = 1;
  for (const SweepAxis& axis : axes) {
    if (axis.values.empty()) throw Refusal(concat('`', axis.name, "` has no values"));
    if (std::ranges::count(axes, axis.name, &SweepAxis::name) > 1)
      throw Refusal(concat('`', axis.name, "` is swept twice; list its values once"));
    count *= static_cast<double>(axis.values.size());
  }
  if (count > limits::kSweepPoints) {
    throw Refusal(
        concat("these sweeps make ", count, " points, and the limit is ", limits::kSweepPoints, "; take fewer values"));
  }
  if (const double runs = count * static_cast<double>(runsInPoint()); runs > limits::kSweepRuns) {
    throw Refusal(
        concat("this makes ", runs, " runs, and the limit is ", limits::kSweepRuns, "; take fewer values or seeds"));
  }
  points_.resize(static_cast<std::size_t>(count));
  for (std::size_t number = 0; number < points_.size(); ++number) {
    std::vector<std::string>& texts = points_[number].texts;
    texts.resize(axes.size());
    for (std::size_t i = axes.size(), rest = number; i-- > 0; rest /= axes[i].values.size())
      texts[i] = axes[i].values[rest % axes[i].values.size()];
  }
}

Selection Sweep::selectionAt(std::size_t point) const {
  Selection selection = request_.selection;
  for (std::size_t i = 0; i < request_.axes.size(); ++i)
    selection.settings.push_back(concat(request_.axes[i].name, '=', points_[point].texts[i]));
  return selection;
}

void Sweep::check(std::size_t point) {
  const Instance instance = instantiate(model_, selectionAt(point));
  refuseErrors(instance);
  const Program& program = instance.program();
  const Names names(program);
  if (request_.watch.empty() && !hasCases()) {
    request_.watch = statisticMeans(program);
    if (request_.watch.empty())
      throw Refusal("there is nothing to measure; name a value to watch, or run the test cases");
  }
  for (const std::string& name : request_.watch) {
    const Probe probe = measurable(program, names, name);
    if (point == 0) watched_.push_back({name, readsDuration(program, probe)});
  }
  if (request_.surroundings.inputsFor) request_.surroundings.inputsFor(program);
  Point& row = points_[point];
  for (std::size_t i = 0; i < request_.axes.size(); ++i)
    row.json.push_back(jsonOfSetting(program, names, request_.axes[i].name, row.texts[i]));
  row.cells.resize(request_.cases.size(), {.estimates = std::vector<Estimate>(watched_.size())});
}

std::shared_ptr<const Sweep::Built> Sweep::build(std::size_t point) const {
  const auto built = std::make_shared<Built>();
  built->cases = compileCases(model_, request_.cases, selectionAt(point), request_.plant, request_.length);
  for (TestCase& each : built->cases) {
    const Names names(*each.program);
    std::vector<Probe>& probes = built->probes.emplace_back();
    try {
      for (const Watched& value : watched_) probes.push_back(measurable(*each.program, names, value.name));
    } catch (const Refusal& refusal) {
      each.problem = refusal.what();
    }
  }
  built->runner.emplace(built->cases, request_.surroundings);
  return built;
}

Sweep::Result Sweep::run(std::uint64_t number, const GoesOn& goesOn) {
  const auto point = static_cast<std::size_t>(number / runsInPoint());
  Building& building = [&]() -> Building& {
    const std::scoped_lock lock(mutex_);
    return building_[point];
  }();
  std::call_once(building.once, [&] { building.built = build(point); });
  const Built& built = *building.built;

  const SeedRange seeds = request_.seeds;
  const auto which = static_cast<std::size_t>(number % runsInPoint() / seeds.count());
  Result result{number};
  const auto measure = [&](Harness& harness) {
    Run& run = harness.run();
    if (run.hasEnded() || run.now() < harness.spec().end) return;
    for (const Probe& probe : built.probes[which]) {
      const Reading reading = run.read(probe);
      result.values.push_back(numberOf(run.program().types[reading.type], *reading.slots));
    }
  };
  const CaseResult judged =
      built.runner->run(built.cases[which], seeds.first + number % seeds.count(), goesOn, {.atEnd = measure});
  result.verdict = judged.verdict();
  result.reason = judged.reason();
  return result;
}

void Sweep::take(const Result& result) {
  constexpr std::size_t kSetbacksKept = 3;
  const auto point = static_cast<std::size_t>(result.number / runsInPoint());
  const SeedRange seeds = request_.seeds;
  Cell& cell = points_[point].cells[static_cast<std::size_t>(result.number % runsInPoint() / seeds.count())];
  ++cell.runs;
  cell.verdict = std::max(cell.verdict, result.verdict);
  if (result.verdict == Verdict::Pass) {
    ++cell.passes;
  } else if (cell.setbacks.size() < kSetbacksKept) {
    cell.setbacks.push_back({seeds.first + result.number % seeds.count(), result.reason});
  }
  for (std::size_t i = 0; i < result.values.size(); ++i) cell.estimates[i].add(result.values[i]);
  if (++taken_ % runsInPoint() != 0) return;
  const std::scoped_lock lock(mutex_);
  building_.erase(point);
}

void Sweep::writeValues(JsonWriter& json, const Cell& cell) const {
  json.key("values").beginObject();
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const Estimate& estimate = cell.estimates[i];
    const Estimate::Summary summary = estimate.summary();
    const auto write = [&](std::string_view key, std::optional<double> figure) {
      json.key(key);
      figure ? json.value(*figure) : json.null();
    };
    json.key(watched_[i].name).beginObject();
    write("mean", summary.mean);
    write("low", summary.low);
    write("high", summary.high);
    write("min", summary.min);
    write("max", summary.max);
    write("deviation", summary.deviation);
    json.key("count").value(estimate.count());
    json.endObject();
  }
  json.endObject();
}

void Sweep::write(JsonWriter& json) const {
  const auto writeSetbacks = [&](const Cell& cell) {
    json.key("failures").array(cell.setbacks, [&](const Setback& setback) {
      json.beginObject();
      json.key("seed").exactInteger(setback.seed);
      json.key("reason").value(setback.reason);
      json.endObject();
    });
  };
  json.beginObject();
  json.key("format").value(1);
  json.key("points").array(finished(), [&](const Point& point) {
    json.newLine().beginObject();
    json.key("set").beginObject();
    for (std::size_t i = 0; i < point.json.size(); ++i) json.key(request_.axes[i].name).next() += point.json[i];
    json.endObject();
    std::uint64_t passes = 0;
    for (const Cell& cell : point.cells) passes += cell.passes;
    json.key("runs").value(runsInPoint());
    json.key("passed").value(passes);
    json.key("failed").value(runsInPoint() - passes);
    if (point.cells.size() == 1) {
      writeValues(json, point.cells[0]);
    } else {
      json.key("values").next() += "{}";
    }
    if (!hasCases()) {
      writeSetbacks(point.cells[0]);
      return json.endObject();
    }
    json.key("cases").array(point.cells, [&](const Cell& cell) {
      const CheckedCase& checked = *request_.cases[static_cast<std::size_t>(&cell - point.cells.data())];
      json.beginObject();
      json.key("plan").value(checked.plan);
      json.key("id").value(checked.id());
      json.key("verdict").value(nameOf(cell.verdict));
      json.key("passed").value(cell.passes);
      json.key("failed").value(cell.runs - cell.passes);
      writeSetbacks(cell);
      writeValues(json, cell);
      json.endObject();
    });
    json.endObject();
  });
  json.endObject();
}

}  // namespace arche
