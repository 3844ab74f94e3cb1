// `archec sim`
#include "tools/archec/commands.h"
#include "tools/archec/console.h"
#include "tools/archec/driver.h"
#include "tools/archec/files.h"
#include "tools/archec/testing/testing.h"

namespace arche {
namespace {

void refuseClashingFlags(const SimOptions& options) {
  const SeriesOptions& series = options.series;
  if (options.json && (series.csv == "-" || series.vcd == "-")) {
    throw Refusal("--json and a series cannot both have standard output; name a file");
  }
  if (options.html == "-" && (options.json || options.recordsSeries())) {
    throw Refusal("a page cannot share standard output with a run; name a file");
  }
  if (options.seed && options.test.seeds) throw Refusal("--seed and --seeds both choose the seed; keep one");
  if (!options.runsTests()) {
    if (options.test.jobs) throw Refusal("--jobs says how many cases run at once; add --test");
    return;
  }
  for (const std::string& path : {options.html, series.csv, series.vcd, options.test.junit}) {
    if (path == "-") throw Refusal("the test report has standard output; name a file in place of `-`");
  }
}

}  // namespace

int simulate(const SimOptions& options) {
  refuseClashingFlags(options);
  std::optional<LoadedModel> loaded = loadModel(options.file, options.selection, options.plantIs());
  if (!loaded) return kExitRefused;
  for (const std::string& output : {options.html, options.series.csv, options.series.vcd, options.test.junit}) {
    refuseOverwritingSources(output, loaded->model.sources());
  }
  catchSignals();
  if (options.runsTests()) return runTests(*loaded, options);
  if (!options.test.caseId.empty()) return traceCase(*loaded, options);
  return driveRun(*loaded, options, nullptr).status;
}

}  // namespace arche
