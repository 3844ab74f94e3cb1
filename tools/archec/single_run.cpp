// Turns the flags into a RunSpec, and connects a Harness to the outputs that they ask for. The order of events and
// inputs is the Driver's alone.
#include "tools/archec/single_run.h"

#include <algorithm>
#include <chrono>

#include "engine/base/text.h"
#include "engine/drive/harness.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/perfetto_writer.h"
#include "tools/archec/plant_command.h"
#include "tools/archec/series.h"
#include "tools/host/page/page.h"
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
    harness_.finishPlant();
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
RunSpec specOf(const Program& program, const SimOptions& options, const TestCase* testCase) {
  RunSpec spec = defaultSpec(program);
  spec.seed = options.seed.value_or(spec.seed);
  spec.end = options.length.value_or(testCase == nullptr ? spec.end : testCase->length);
  spec.inputs = gatherInputs(program, options);
  warnOfLateInput(spec.inputs, spec.end, options);
  return spec;
}

std::vector<std::string> plotsOf(const SimOptions& options) {
  std::vector<std::string> plots;
  plots.reserve(options.series.watch.size());
  for (const std::string& name : options.series.watch) plots.emplace_back(trimmed(name));
  return plots;
}

TracePrinter::Style styleOf(const SimOptions& options) {
  if (options.runsTests()) return {.quiet = true};
  const bool onlyWritesPage = !options.html.empty() && !options.json && !options.recordsRun();
  return {options.json, options.quiet || options.recordsToOutput() || onlyWritesPage, true};
}

// As text, a watched value is printed only when it has nowhere else to go.
bool printsWatched(const SimOptions& options) {
  return !options.runsTests() &&
         (options.json || (options.html.empty() && !options.recordsSeries() && !options.recordsToOutput()));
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

RunOutcome runOnce(const LoadedModel& loaded, const SimOptions& options, const TestCase* testCase) {
  const Program& program = testCase == nullptr ? loaded.program : *testCase->program;
  const RunSpec spec = specOf(program, options, testCase);

  // A page runs the model itself, so it can be written at once. But it can start neither a plant nor a case: then the
  // run is made here, and the page replays what they did.
  const bool writesPage = !options.html.empty();
  const bool records = writesPage && (testCase != nullptr || !options.plant.command.empty());
  if (writesPage && !records) {
    writePage(options.html, program, {spec, plotsOf(options)});
    if (!options.json && !options.recordsRun()) return {};
  }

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
  Harness harness(program, spec, {plant.get(), keyframe, testCase, records});

  // Even a run that cannot start prints its result, so that --json always gives a whole document.
  TracePrinter printer(harness.run(), loaded.model.sources(), styleOf(options), spec.seed);
  const bool starts = canRun && harness.plantFailure().empty();
  const bool mustFinish = testCase != nullptr || records || (perfetto && !isStandardOutput(options.perfetto));
  if (starts) TerminalRun(harness, printer, series, perfetto ? &*perfetto : nullptr, mustFinish).runToEnd();
  printer.finish(printsWatched(options) ? series.watched() : std::span<const NamedProbe>());
  const int status = statusOf(harness, options);

  if (records && starts && !wasInterrupted()) writePage(options.html, program, {harness.recording(), plotsOf(options)});
  return {status, harness.caseResult()};
}

}  // namespace arche
