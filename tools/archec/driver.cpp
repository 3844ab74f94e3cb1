#include "tools/archec/driver.h"

#include <algorithm>
#include <chrono>

#include "engine/base/text.h"
#include "engine/drive/conductor.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/plant_command.h"
#include "tools/archec/series.h"
#include "tools/host/page/page.h"
#include "tools/host/trace_printer.h"

namespace arche {
namespace {

class Driver {
 public:
  Driver(Conductor& conductor, TracePrinter& printer, SeriesRecorder& series, Time end, bool mustFinish)
      : conductor_(conductor),
        run_(conductor.run()),
        printer_(printer),
        series_(series),
        end_(end),
        mustFinish_(mustFinish) {}

  void runToEnd() {
    const Conductor::GoesOn goesOn = [this] { return keepUserInformed(); };
    for (;;) {
      const Time next = std::min(end_, series_.nextTime(run_, conductor_.nextInputTime()));
      if (!conductor_.runTo(next, &printer_, goesOn) || next == end_) break;
      series_.sample(run_, false);
    }
    if (wasInterrupted()) return;
    conductor_.finishPlant();
    series_.sample(run_, true);
    series_.commit();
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

  Conductor& conductor_;
  Run& run_;
  TracePrinter& printer_;
  SeriesRecorder& series_;
  Time end_;
  bool mustFinish_;  // for a verdict or a page
  std::chrono::steady_clock::time_point nextFlush_;
  ProgressLine progress_;
};

TracePrinter::Style styleOf(const SimOptions& options) {
  if (options.runsTests()) return {.quiet = true};
  const bool seriesTakesOutput = options.series.csv == "-" || options.series.vcd == "-";
  const bool onlyWritesPage = !options.html.empty() && !options.json && !options.recordsSeries();
  return {options.json, options.quiet || seriesTakesOutput || onlyWritesPage};
}

// As text, a watched value is printed only when it has nowhere else to go.
bool printsWatched(const SimOptions& options) {
  return !options.runsTests() && (options.json || (options.html.empty() && !options.recordsSeries()));
}

int statusOf(Conductor& conductor, const SimOptions& options) {
  if (wasInterrupted()) {
    printError(concat("archec: interrupted at ", timeText(conductor.run().now()), '\n'));
    return kExitInterrupted;
  }
  if (conductor.plantFailure().empty()) return conductor.run().errorCount() > 0 ? kExitRunFailed : kExitOk;
  printMessage("error", concat(options.plant.command, ": ", conductor.plantFailure()));
  return kExitRunFailed;
}

}  // namespace

RunOutcome driveRun(LoadedModel& loaded, const SimOptions& options, const TestCase* testCase) {
  const Program& program = testCase == nullptr ? loaded.program : *testCase->program;
  RunSetup page{.seed = options.seed.value_or(program.seed)};
  page.end = options.length.value_or(testCase == nullptr ? program.duration : testCase->length);
  page.inputs = gatherInputs(program, options);
  warnOfLateInput(page.inputs, page.end, options);
  for (const std::string& name : options.series.watch) page.plots.emplace_back(trimmed(name));
  page.isRecording = !options.html.empty() && (testCase != nullptr || !options.plant.command.empty());
  if (!options.html.empty() && !page.isRecording) {
    writePage(options.html, program, page);
    if (!options.json && !options.recordsSeries()) return {};
  }

  SeriesRecorder series(program, options.series);
  catchSignals();
  const bool canRun = testCase == nullptr || testCase->problem.empty();
  const std::unique_ptr<Plant> plant = canRun ? PlantLauncher(options.plant, loaded.model, program).launch() : nullptr;
  const std::string& keyframe = testCase == nullptr ? options.selection.keyframe : testCase->keyframe;
  Conductor conductor(program, {page.seed, keyframe, page.inputs, plant.get(), testCase, page.isRecording});
  TracePrinter printer(conductor.run(), loaded.model.sources(), styleOf(options), page.seed);
  const bool starts = canRun && conductor.plantFailure().empty();
  if (starts) Driver(conductor, printer, series, page.end, testCase != nullptr || page.isRecording).runToEnd();
  printer.finish(printsWatched(options) ? series.watched() : std::span<const NamedProbe>());
  const int status = statusOf(conductor, options);

  if (page.isRecording && starts && !wasInterrupted()) {
    page.end = conductor.run().now();
    page.inputs = conductor.recording();
    page.standIns = conductor.standIns();
    writePage(options.html, program, page);
  }
  return {status, conductor.caseResult()};
}

}  // namespace arche
