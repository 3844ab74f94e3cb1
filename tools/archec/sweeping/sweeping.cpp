// All that can be refused is, before the first run: the flags, every point, and the files to write.
#include "tools/archec/sweeping/sweeping.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/compile/plans/case_compiler.h"
#include "tools/archec/idle_flags.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/sweeping/sweep_page.h"
#include "tools/archec/sweeping/sweep_table.h"
#include "tools/archec/testing/case_text.h"
#include "tools/archec/testing/testing.h"
#include "tools/archec/workers.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

void refuseFlagsOfOneRun(const SimOptions& options) {
  const TestOptions& test = options.test;
  for (const auto& [flag, isGiven] :
       {std::pair("--vcd", !options.series.vcd.empty()), std::pair("--perfetto", !options.perfetto.empty()),
        std::pair("--junit", !test.junit.empty()), std::pair("--why", test.why),
        std::pair("--shrink", !test.shrink.empty()), std::pair("--coverage", test.countsCoverage())}) {
    if (isGiven) throw Refusal(concat(flag, " does not go with --sweep; choose one point with --set"));
  }
  if (!options.html.empty() && options.runsOutsideCode())
    throw Refusal("a sweep's page runs each point itself, and cannot start a plant or an FMU; leave out --html");
}

SweepRequest requestOf(const LoadedModel& loaded, const SimOptions& options) {
  const std::uint64_t seed = seedOf(loaded.program, options, gatherInputs(loaded.program, options));
  SweepRequest request{.selection = options.selection,
                       .seeds = options.test.seeds.value_or(SeedRange{seed, seed}),
                       .length = options.length,
                       .plant = options.plantIs(),
                       .surroundings = surroundingsOf(options)};
  for (const std::string& written : options.sweeps) {
    const std::string text = decodeText(written).text;
    request.axes.push_back(naming(concat("--sweep '", shortened(text), '\''), [&] { return readSweepAxis(text); }));
  }
  for (const std::string& name : options.series.watch) request.watch.emplace_back(trimmed(name));
  if (options.runsTests()) {
    request.cases = casesAskedFor(loaded, options);
    warnOfIdleFlags(options, compileCases(loaded.model, request.cases, options.selection));
  }
  return request;
}

// The first failure at each of the first few points that have any, with the command that runs it again.
std::string setbackLines(const Sweep& sweep, const LoadedModel& loaded, SimOptions options) {
  constexpr int kMostShown = 5;
  std::string lines;
  int count = 0;
  for (const Sweep::Point& point : sweep.finished()) {
    options.selection = sweep.selectionAt(static_cast<std::size_t>(&point - sweep.finished().data()));
    for (std::size_t i = 0; i < point.cells.size(); ++i) {
      if (point.cells[i].setbacks.empty() || ++count > kMostShown) continue;
      const Sweep::Setback& setback = point.cells[i].setbacks[0];
      const CheckedCase& checked = *sweep.request().cases[i];
      const TestCase named{.plan = checked.plan, .id = checked.id(), .hasOwnLength = false};
      appendPrintable(lines, concat("✗ ", listed(std::span(options.selection.settings).last(point.texts.size())),
                                    ", seed ", setback.seed, ": ", shortened(setback.reason, 300)));
      lines += "\n    reproduce: ";
      appendPrintable(lines, reproducingCommand(options, named, setback.seed, ambiguousIds(loaded.cases)));
      lines += '\n';
    }
  }
  if (count > kMostShown) append(lines, "and ", count - kMostShown, " more; --json has them all\n");
  return lines;
}

}  // namespace

int runSweep(const LoadedModel& loaded, const SimOptions& options) {
  refuseFlagsOfOneRun(options);
  SweepRequest request = requestOf(loaded, options);
  std::optional<Sweep> made;
  naming("--sweep", [&] { made.emplace(loaded.model, std::move(request)); });
  Sweep& sweep = *made;
  std::optional<SweepPage> page;
  if (!options.html.empty()) page.emplace(sweep, loaded, options);
  std::optional<OutputFile> csv;
  if (!options.series.csv.empty()) csv.emplace(options.series.csv);

  catchSignals();
  runInOrder(sweep.runCount(), options.test.jobs.value_or(availableCores()),
             [&](std::uint64_t number, const GoesOn& goesOn) {
               const Sweep::Result result = sweep.run(number, goesOn);
               return FinishedRun{result.verdict == Verdict::Pass, [&sweep, result] { sweep.take(result); }};
             });

  Output output;
  if (options.json) {
    JsonWriter json(output.text());
    sweep.write(json);
    output.text() += '\n';
  } else if (!options.quiet && options.series.csv != "-" && options.html != "-") {
    output.text() = sweepText(sweep);
  }
  output.flush();
  const std::string setbacks = setbackLines(sweep, loaded, options);
  printError(setbacks);
  if (wasInterrupted()) {
    printError(
        concat("archec: interrupted after ", sweep.finished().size(), " of ", sweep.pointCount(), " point(s)\n"));
    return kExitInterrupted;
  }
  if (csv) {
    csv->write(sweepCsv(sweep));
    csv->commit();
  }
  if (page) page->commit();
  return setbacks.empty() ? kExitOk : kExitRunFailed;
}

}  // namespace arche
