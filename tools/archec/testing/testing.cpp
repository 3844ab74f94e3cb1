// Only the chosen cases are compiled. A batch numbers its runs by seed and then by case, which is the report's order.
#include "tools/archec/testing/testing.h"

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/drive/plans/case_runner.h"
#include "tools/archec/idle_flags.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/plant_command.h"
#include "tools/archec/single_run.h"
#include "tools/archec/testing/report.h"
#include "tools/archec/testing/workers.h"
#include "tools/host/console.h"

namespace arche {
namespace {

// `wanted` is a case, a plan, or PLAN/CASE.
std::vector<TestCase> chooseCases(const LoadedModel& loaded, const SimOptions& options) {
  if (loaded.cases.empty()) {
    throw Refusal(concat(options.file, " has no test case; add `test-plan TP { case TC { at 1s expect … } }`"));
  }
  const std::string& wanted = options.test.caseId;
  std::vector<const CheckedCase*> chosen;
  std::vector<std::string> names;
  for (const CheckedCase& decl : loaded.cases) {
    const std::string& id = names.emplace_back(decl.id());
    if (wanted.empty() || wanted == id || wanted == concat(decl.plan, '/', id)) chosen.push_back(&decl);
  }
  const bool namesACase = !chosen.empty();
  for (const CheckedCase& decl : loaded.cases) {
    if (!namesACase && decl.plan == wanted) chosen.push_back(&decl);
  }
  if (chosen.empty())
    throw Refusal(withCure(concat("--case: there is no case `", wanted, '`'), suggestion(wanted, names)));
  std::vector<TestCase> cases = compileCases(loaded.model, chosen, options.selection, options.plantIs());
  warnOfIdleFlags(options, cases);
  return cases;
}

void requireOne(const std::vector<TestCase>& cases, std::string_view what) {
  if (cases.size() == 1) return;
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const TestCase& each : cases) names.push_back(concat(each.plan, '/', each.id));
  throw Refusal(concat(what, " shows one run; choose it with --case, from ", listed(names)));
}

// The inputs of the flags. They name ports and sources, which each Program numbers in its own way.
using InputsByProgram = std::map<const Program*, std::vector<Input>>;

InputsByProgram inputsFor(const std::vector<TestCase>& cases, const SimOptions& options) {
  InputsByProgram inputs;
  for (const TestCase& each : cases) {
    const Program* program = each.program.get();
    if (!inputs.contains(program)) inputs.emplace(program, gatherInputs(*program, options));
  }
  warnOfLateInput(inputs.begin()->second, std::ranges::max_element(cases, {}, &TestCase::length)->length, options);
  return inputs;
}

int runBatch(const LoadedModel& loaded, const SimOptions& options, const std::vector<TestCase>& cases,
             SeedRange seeds) {
  // A bad input is refused before the report has begun.
  const InputsByProgram inputs = inputsFor(cases, options);
  const CaseRunner runner(cases);
  TestReport report(options, cases, loaded.cases, seeds);

  const auto runNumber = [&](std::uint64_t number, const GoesOn& goesOn) {
    const TestCase& each = cases[number % cases.size()];
    const std::unique_ptr<Plant> plant =
        PlantLauncher(options.plant, *each.program, each.plant.get(), each.startChanges).launch();
    return runner.run(each, seeds.first + number / cases.size(), inputs.at(each.program.get()), plant.get(), goesOn);
  };
  catchSignals();
  runInOrder(seeds.count() * cases.size(), options.test.jobs.value_or(availableCores()), runNumber,
             [&](const CaseResult& result) { report.add(result); });
  return report.finish();
}

// One case under one seed, with its page or its series written besides the report.
int runAndWrite(const LoadedModel& loaded, SimOptions options, const std::vector<TestCase>& cases, SeedRange seeds) {
  requireOne(cases, "a page or a series");
  if (seeds.count() > 1) throw Refusal("a page or a series shows one run; choose it with --seed");
  options.length.reset();
  options.seed = seeds.first;
  TestReport report(options, cases, loaded.cases, seeds);
  const RunOutcome outcome = runOnce(loaded, options, cases.data());
  if (!wasInterrupted()) report.add(*outcome.result);
  return report.finish();
}

}  // namespace

int runTests(const LoadedModel& loaded, const SimOptions& options) {
  const std::vector<TestCase> cases = chooseCases(loaded, options);
  const std::uint64_t seed = options.seed.value_or(loaded.program.seed);
  const SeedRange seeds = options.test.seeds.value_or(SeedRange{seed, seed});
  const bool writesRun = !options.html.empty() || options.recordsRun();
  return writesRun ? runAndWrite(loaded, options, cases, seeds) : runBatch(loaded, options, cases, seeds);
}

int traceCase(const LoadedModel& loaded, const SimOptions& options) {
  const std::vector<TestCase> cases = chooseCases(loaded, options);
  requireOne(cases, "a trace");
  const RunOutcome outcome = runOnce(loaded, options, cases.data());
  if (outcome.status == kExitInterrupted) return outcome.status;
  CaseResult result = *outcome.result;
  if (result.verdict() == Verdict::Pass && result.checks.size() < cases[0].checks.size()) {
    printMessage("warning", "--for ends the run before the case's last check, so it has no verdict");
    return outcome.status;
  }
  printError(caseLine(cases[0], result.verdict() == Verdict::Pass) + '\n');
  if (result.verdict() == Verdict::Pass) {
    printError(reservationLines(*cases[0].program, result.notSimulated));
    return outcome.status;
  }
  printError(failureLines(result, reproducingCommand(options, result, ambiguousIds(loaded.cases))));
  return kExitRunFailed;
}

}  // namespace arche
