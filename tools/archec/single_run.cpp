// Turns the flags into a RunSpec, and connects a Harness to the outputs that they ask for. The order of events and
// inputs is the Driver's alone.
#include "tools/archec/single_run.h"

#include <algorithm>
#include <chrono>

#include "engine/base/text.h"
#include "engine/drive/core/harness.h"
#include "engine/views/experiment_view.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/perfetto_writer.h"
#include "tools/archec/plant_command.h"
#include "tools/archec/series.h"
#include "tools/host/files.h"
#include "tools/host/naming.h"
#include "tools/host/page/page.h"
#include "tools/host/page_contents.h"
#include "tools/host/trace_printer.h"

namespace arche {
namespace {

// Stops the run wherever a series wants a row, and attends to the terminal between slices of work.
class TerminalRun {
 public:
  TerminalRun(Harness& harness, TracePrinter& printer, SeriesRecorder& series, OutputFile* perfetto, bool mustFinish)
      : harness_(harness),
        run_(harness.run()),
        printer_(printer),
        series_(series),
        end_(harness.spec().end),
        mustFinish_(mustFinish) {
    if (perfetto != nullptr) perfetto_.emplace(*perfetto, run_, end_, printer);
  }

  void runToEnd() {
    const GoesOn goesOn = [this] { return keepUserInformed(); };
    TraceSink* const sink = perfetto_ ? static_cast<TraceSink*>(&*perfetto_) : &printer_;
    for (;;) {
      const Time next = std::min(end_, series_.nextTime(run_, harness_.nextInputTime()));
      if (!harness_.runTo(next, sink, goesOn) || next == end_) break;
      series_.sample(run_, false);
    }
    if (wasInterrupted()) return;
    harness_.finish(sink);
    series_.sample(run_, true);
    series_.commit();
    if (perfetto_) perfetto_->commit();
  }

 private:
  bool keepUserInformed() {
    const auto now = std::chrono::steady_clock::now();
    if (now >= nextFlush_) {
      nextFlush_ = now + std::chrono::milliseconds(20);
      printer_.flush();
      if (progress_.isDue()) showProgress();
    }
    return !wasInterrupted() && isWanted();
  }

  // When the reader of standard output has gone, as `head` does, the run goes on only for what else it owes.
  [[nodiscard]] bool isWanted() const {
    return mustFinish_ || series_.writesElsewhere() || !(printer_.isClosed() || series_.foundOutputClosed());
  }

  void showProgress() {
    const Time unit = run_.now() < kSecond ? kMicrosecond : kMillisecond;
    progress_.show(inSeconds(run_.now()) / inSeconds(std::max<Time>(end_, 1)),
                   concat(timeText(run_.now() / unit * unit), " of ", timeText(end_)));
  }

  Harness& harness_;
  Run& run_;
  TracePrinter& printer_;
  SeriesRecorder& series_;
  std::optional<PerfettoWriter> perfetto_;
  Time end_;
  bool mustFinish_;  // for a verdict, a page or a Perfetto file
  std::chrono::steady_clock::time_point nextFlush_;
  ProgressLine progress_;
};

// A flag outranks the case, which outranks the model.
RunSpec specFromFlags(const LoadedModel& loaded, const SimOptions& options, const TestCase* testCase) {
  const Program& program = testCase == nullptr ? loaded.program : *testCase->program;
  RunSpec spec = defaultSpec(program);
  spec.mujoco = testCase == nullptr ? loaded.mujoco : testCase->mujoco;
  SavedInputs given = gatherInputs(program, options);
  spec.seed = seedOf(program, options, given);
  spec.end = options.length.value_or(testCase == nullptr ? spec.end : testCase->length);
  spec.inputs = std::move(given.inputs);
  spec.chance = given.chance;
  warnOfLateInput(spec.inputs, spec.end, options);
  return spec;
}

std::vector<std::string> plotsOf(const SimOptions& options) {
  std::vector<std::string> plots;
  plots.reserve(options.series.watch.size());
  for (const std::string& name : options.series.watch) plots.emplace_back(trimmed(name));
  return plots;
}

TracePrinter::Style styleOf(const Program& program, const SimOptions& options) {
  if (options.runsTests()) return {.quiet = true};
  const FilterOptions& filter = options.filter;
  const bool onlyWritesPage = !options.html.empty() && !options.json && !options.recordsRun();
  return {options.json, options.quiet || options.recordsToOutput() || onlyWritesPage, true, naming("--only", [&] {
            return EventFilter(program, filter.only, filter.from.value_or(0), filter.to.value_or(kNever));
          })};
}

// As text, a watched value is printed only when it has nowhere else to go.
bool printsWatched(const SimOptions& options) {
  return !options.runsTests() &&
         (options.json || (options.html.empty() && !options.recordsSeries() && !options.recordsToOutput()));
}

PageContents livePage(const LoadedModel& loaded, const SimOptions& options, const RunSpec& spec) {
  PageContents page = pageContents(loaded.model, options.selection, loaded.program, loaded.paramUses, loaded.cases,
                                   loaded.mujoco, options.length);
  page.setup.world = options.world;
  setRun(page, spec, plotsOf(options));
  return page;
}

// Empty when the plant has not told of its joints, or its files cannot be had. The rest of the page needs neither.
std::string replayedWorld(const LoadedModel& loaded, const Plant* plant) {
  if (plant == nullptr || plant->poses() == nullptr || !loaded.plant || loaded.plant->isWebots) return "";
  try {
    return worldOf(loaded, readSourceFile, plant->poses());
  } catch (const Refusal& refusal) {
    printMessage("warning", concat("the page does not show the robot: ", refusal.what()));
    return "";
  }
}

int statusOf(Harness& harness, const SimOptions& options) {
  if (wasInterrupted()) {
    printError(concat("archec: interrupted at ", timeText(harness.run().now()), '\n'));
    return kExitInterrupted;
  }
  if (harness.plantFailure().empty()) return harness.run().errorCount() > 0 ? kExitRunFailed : kExitOk;
  printMessage("error", concat(options.plant.command, ": ", harness.plantFailure()));
  return kExitRunFailed;
}

}  // namespace

PageContents livePage(const LoadedModel& loaded, const SimOptions& options) {
  return livePage(loaded, options, specFromFlags(loaded, options, nullptr));
}

// With no plant or FMU, the page can run the case again under another seed or with other params.
std::string recordedPage(const LoadedModel& loaded, Harness& harness, const SimOptions& options,
                         const TestCase* testCase) {
  const Program& program = harness.run().program();
  PageSetup setup{harness.recording(), plotsOf(options)};
  setup.world = options.plant.isBuiltIn ? options.world : replayedWorld(loaded, harness.plant());
  if (testCase != nullptr) setup.outcome = describeOutcome(*harness.caseResult());
  if (testCase != nullptr && !options.runsOutsideCode()) {
    setup.cases = {*testCase};
    setup.paramUses = testCase->paramUses;
    setup.caseInputs = writeSavedInputs(program, {harness.spec().inputs, harness.spec().chance});
  }
  return renderPage(program, setup);
}

RunOutcome runOnce(const LoadedModel& loaded, const SimOptions& options, const TestCase* testCase) {
  const Program& program = testCase == nullptr ? loaded.program : *testCase->program;
  const RunSpec spec = specFromFlags(loaded, options, testCase);

  // A page runs the model itself, so it can be written at once. With a plant, an FMU or a case the run is made here,
  // and the page replays what they did.
  const bool writesPage = !options.html.empty();
  const bool records = writesPage && (testCase != nullptr || options.runsOutsideCode());
  if (writesPage && !records) {
    const PageContents page = livePage(loaded, options, spec);
    writeFile(options.html, renderPage(*page.program, page.setup));
    if (!options.json && !options.recordsRun()) return {};
  }

  TracePrinter::Style style = styleOf(program, options);

  // The series' files are opened first, so that one which cannot be written is refused before a plant is started.
  SeriesRecorder series(program, options.series);
  std::optional<OutputFile> perfetto;
  if (!options.perfetto.empty()) perfetto.emplace(options.perfetto);
  catchSignals();
  const bool canRun = testCase == nullptr || testCase->problem.empty();
  const PlantBindings* bindings =
      testCase != nullptr ? testCase->plant.get() : (loaded.plant ? &*loaded.plant : nullptr);
  const std::unique_ptr<Plant> plant = canRun ? PlantLauncher(options.plant, program, bindings).launch() : nullptr;
  const std::string& keyframe = testCase == nullptr ? options.selection.keyframe : testCase->keyframe;
  const std::unique_ptr<Cosimulation> fmus = options.launchFmus ? options.launchFmus(program, spec.end) : nullptr;
  Harness harness(program, spec, {plant.get(), keyframe, testCase, records, fmus.get()});

  // Even a run that cannot start prints its result, so that --json always gives a whole document.
  TracePrinter printer(harness.run(), loaded.model.sources(), std::move(style), spec.seed);
  const bool starts = canRun && harness.plantFailure().empty();
  const bool mustFinish = testCase != nullptr || records || (perfetto && !isStandardOutput(options.perfetto));
  if (starts) TerminalRun(harness, printer, series, perfetto ? &*perfetto : nullptr, mustFinish).runToEnd();
  printer.finish(printsWatched(options) ? series.watched() : std::span<const NamedProbe>());
  const int status = statusOf(harness, options);

  if (records && starts && !wasInterrupted()) writeFile(options.html, recordedPage(loaded, harness, options, testCase));
  return {status, harness.caseResult()};
}

}  // namespace arche
