// `archec sim`
#include "tools/archec/commands.h"
#include "tools/archec/driver.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/load.h"
#include "tools/archec/page.h"

namespace arche {

int simulate(const SimOptions& options) {
  const std::optional<LoadedModel> loaded = loadModel(options.file, options.selection);
  if (!loaded) return kExitRefused;
  const Program& program = loaded->program;
  const Sources& sources = loaded->model.sources();
  const SeriesOptions& files = options.series;
  for (const std::string& output : {options.html, files.csv, files.vcd}) refuseOverwritingSources(output, sources);
  const bool seriesTakesOutput = files.csv == "-" || files.vcd == "-";
  if (seriesTakesOutput && options.json)
    throw Refusal("--json and a series cannot both have standard output; name a file");

  const Time end = options.length.value_or(program.duration);
  const std::uint64_t seed = options.seed.value_or(program.seed);
  std::vector<Input> inputs = gatherInputs(program, options, end);
  catchSignals();

  if (!options.html.empty()) {
    const bool alsoRuns = options.json || !files.csv.empty() || !files.vcd.empty();
    if (options.html == "-" && alsoRuns) throw Refusal("a page cannot share standard output with a run; name a file");
    RunSetup setup{.seed = seed, .end = end, .inputs = inputs};
    for (const std::string& name : files.watch) setup.plots.emplace_back(trimmed(name));
    writePage(options.html, program, setup);
    if (!alsoRuns) return 0;
  }

  SeriesRecorder series(program, files);
  Run run(program, seed);
  TracePrinter printer(run, sources, {options.json, options.quiet || seriesTakesOutput}, seed);
  Driver driver(run, printer, series, std::move(inputs), end);
  driver.runTo(end);
  return driver.finish();
}

}  // namespace arche
