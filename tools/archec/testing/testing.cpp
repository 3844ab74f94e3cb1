#include "tools/archec/testing/testing.h"

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/drive/harness.h"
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

// Runs any case under any seed, on any thread.
class CaseRunner {
 public:
  CaseRunner(const std::vector<TestCase>& cases, const SimOptions& options) : plant_(options.plant) {
    for (const TestCase& each : cases) {
      const Program* program = each.program.get();
      if (!inputs_.contains(program)) inputs_.emplace(program, gatherInputs(*program, options));
    }
    warnOfLateInput(inputs_.begin()->second, std::ranges::max_element(cases, {}, &TestCase::length)->length, options);
  }

  [[nodiscard]] CaseResult run(const TestCase& testCase, std::uint64_t seed, const GoesOn& goesOn) const {
    if (!testCase.problem.empty()) return {&testCase, seed, testCase.problem};
    std::optional<Program> changed;
    if (!testCase.startChanges.empty()) {
      changed.emplace(*testCase.program).data = startingData(*testCase.program, testCase.startChanges);
    }
    const Program& program = changed ? *changed : *testCase.program;
    const std::unique_ptr<Plant> plant = PlantLauncher(plant_, program, testCase.plant.get()).launch();
    Harness harness(program, {seed, testCase.length, inputs_.at(testCase.program.get())},
                    {plant.get(), testCase.keyframe, &testCase});
    harness.runToEnd(nullptr, goesOn);
    harness.finishPlant();
    return *harness.caseResult();
  }

 private:
  const PlantOptions& plant_;
  std::map<const Program*, std::vector<Input>> inputs_;
};

}  // namespace

int runTests(const LoadedModel& loaded, const SimOptions& options) {
  const std::vector<TestCase> cases = chooseCases(loaded, options);
  const std::uint64_t seed = options.seed.value_or(loaded.program.seed);
  const SeedRange seeds = options.test.seeds.value_or(SeedRange{seed, seed});
  const bool writesRun = !options.html.empty() || options.recordsSeries();
  if (writesRun) requireOne(cases, "a page or a series");
  if (writesRun && seeds.count() > 1) throw Refusal("a page or a series shows one run; choose it with --seed");

  std::optional<CaseRunner> runner;
  if (!writesRun) runner.emplace(cases, options);
  TestReport report(options, cases, loaded.cases, seeds);
  if (writesRun) {
    SimOptions oneRun = options;
    oneRun.length.reset();
    oneRun.seed = seeds.first;
    const RunOutcome outcome = runOnce(loaded, oneRun, cases.data());
    if (!wasInterrupted()) report.add(*outcome.result);
  } else {
    const auto runNumber = [&](std::uint64_t number, const GoesOn& goesOn) {
      return runner->run(cases[number % cases.size()], seeds.first + number / cases.size(), goesOn);
    };
    catchSignals();
    runInOrder(seeds.count() * cases.size(), options.test.jobs.value_or(availableCores()), runNumber,
               [&](const CaseResult& result) { report.add(result); });
  }
  return report.finish();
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
  printError(failureLines(result, reproducingCommand(options, result, loaded.cases)));
  return kExitRunFailed;
}

}  // namespace arche
