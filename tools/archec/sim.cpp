// `archec sim`, `run` and `test`: refuses what it can before anything runs or is written, then hands over to one run or
// to the test plans.
#include <algorithm>

#include "engine/syntax/name_forms.h"
#include "tools/archec/commands.h"
#include "tools/archec/idle_flags.h"
#include "tools/archec/native_fmus.h"
#include "tools/archec/overwriting.h"
#include "tools/archec/own_mujoco.h"
#include "tools/archec/single_run.h"
#include "tools/archec/sweeping/sweeping.h"
#include "tools/archec/testing/testing.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

void refuseClashingFlags(const SimOptions& options) {
  if (options.json && options.recordsToOutput()) {
    throw Refusal("--json and a series cannot both have standard output; name a file");
  }
  if (options.html == "-" && (options.json || options.recordsRun())) {
    throw Refusal("a page cannot share standard output with a run; name a file");
  }
  if (options.filter.from > options.filter.to.value_or(kNever))
    throw Refusal("--from is later than --to, so no event could pass");
  if (options.plant.isBuiltIn && !options.plant.command.empty())
    throw Refusal("--mujoco and --plant both give the plant; keep one");
  if (options.seed && options.test.seeds) throw Refusal("--seed and --seeds both choose the seed; keep one");
  if (options.file == "-" && options.inputsFile == "-") {
    throw Refusal("the model and --inputs cannot both come from standard input; name a file for one");
  }
  for (const auto& output : options.outputsByFlag()) {
    if (options.runsTests() && output.second == "-" && options.sweeps.empty())
      throw Refusal("the test report has standard output; name a file in place of `-`");
  }
}

// A case or a point of a sweep may lengthen an array of parts that is empty.
bool mayGainFmus(const LoadedModel& loaded, const SimOptions& options) {
  const bool buildsAgain = options.runsTests() || !options.test.caseId.empty() || !options.sweeps.empty();
  return buildsAgain && std::ranges::any_of(loaded.model.checked().files,
                                            [](const FileTree& file) { return file.fmuBlock != nullptr; });
}

int runAsAsked(const LoadedModel& loaded, const SimOptions& options) {
  if (!options.sweeps.empty()) return runSweep(loaded, options);
  if (options.runsTests()) return runTests(loaded, options);
  if (!options.test.caseId.empty()) return traceCase(loaded, options);
  return runOnce(loaded, options, nullptr).status;
}

}  // namespace

int simulate(SimOptions options) {
  if (options.serves) return serve(std::move(options));
  refuseClashingFlags(options);
  if (options.selection.platform == PlatformIs::On) options.selection.fmus = fmusUnderRun();
  std::optional<LoadedModel> loaded = loadModel(options.file, options.selection, options.plantIs());
  if (!loaded) return kExitRefused;
  if (!loaded->program.fmus.empty() || (options.selection.fmus == FmusAre::Simulated && mayGainFmus(*loaded, options)))
    options.launchFmus = fmuLauncherOf(loaded->model, options.plant.timeout.value_or(kAnswerTimeout));
  warnOfIdleFlags(options);
  options.plant.wantsPoses = !options.html.empty();
  if (options.plant.isBuiltIn) {
    options.world =
        worldOf(*loaded, [&](const std::string& path) { return readSourceFile(loaded->paths.emplace_back(path)); });
    options.onlyWritesLivePage() ? tryInMujoco(options.world) : loadIntoMujoco(options.world, options);
  }
  refuseOverwriting(*loaded, options);
  if (!options.inputsFile.empty()) {
    options.savedInputs = naming(options.inputsFile, [&] { return readFileOrInput(options.inputsFile); });
  }
  try {
    return runAsAsked(*loaded, options);
  } catch (const Refusal& refusal) {
    // A flag names things of the model too.
    throw Refusal(NameForms(loaded->model.sources()).explain(refusal.what()));
  }
}

}  // namespace arche
