// Only the chosen cases are compiled. A batch numbers its runs by seed and then by case, which is the report's order.
#include "tools/archec/testing/testing.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/drive/experiments/coverage.h"
#include "tools/archec/idle_flags.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/single_run.h"
#include "tools/archec/testing/investigation.h"
#include "tools/archec/workers.h"
#include "tools/host/console.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

std::vector<TestCase> compileChosen(const LoadedModel& loaded, const SimOptions& options) {
  std::vector<TestCase> cases =
      compileCases(loaded.model, casesAskedFor(loaded, options), options.selection, options.plantIs(), options.length);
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

// Runs the cases, and reports on them with all that the flags add to that.
class Batch {
 public:
  // A bad input or output file is refused before the report has begun.
  Batch(const LoadedModel& loaded, const SimOptions& options, const std::vector<TestCase>& cases)
      : loaded_(loaded),
        options_(options),
        cases_(cases),
        runner_(cases, surroundingsOf(options)),
        investigation_(loaded, options) {
    const SavedInputs& given = runner_.inputsOf(cases[0]);
    const std::uint64_t seed = seedOf(loaded.program, options, given);
    seeds_ = options.test.seeds.value_or(SeedRange{seed, seed});
    if (!options.test.lcov.empty()) lcov_.emplace(options.test.lcov);
    writesRun_ = (!options.html.empty() && !investigation_.writesPage()) || options.recordsRun();
    if (writesRun_) requireOne(cases, "a page or a series");
    if (writesRun_ && seeds_.count() > 1) throw Refusal("a series shows one run; choose it with --seed");
    if (!writesRun_)
      warnOfLateInput(given.inputs, std::ranges::max_element(cases, {}, &TestCase::length)->length, options);
  }

  int run() {
    TestReport report(options_, cases_, loaded_.cases, seeds_);
    catchSignals();
    if (writesRun_) {
      runAndWrite(report);
    } else {
      runInOrder(seeds_.count() * cases_.size(), options_.test.jobs.value_or(availableCores()),
                 [&](std::uint64_t number, const GoesOn& goesOn) { return runNumber(number, goesOn, &report); });
    }
    report.endCases();
    if (options_.test.countsCoverage())
      report.addSection("coverage", coverage_.text(), [&](JsonWriter& json) { coverage_.write(json); });
    if (lcov_ && !wasInterrupted()) {
      lcov_->write(coverage_.lcov());
      lcov_->commit();
    }
    investigation_.addTo(report, runner_);
    return report.finish();
  }

 private:
  // With no report, the run only adds to the coverage.
  FinishedRun runNumber(std::uint64_t number, const GoesOn& goesOn, TestReport* report) {
    const TestCase& each = cases_[number % cases_.size()];
    std::optional<StateCounter> counter;
    Coverage covered;
    RunExtras extras;
    if (options_.test.countsCoverage()) {
      extras.sink = &counter.emplace(*each.program);
      extras.atEnd = [&](Harness& harness) { covered.add(*counter, harness.run()); };
    }
    CaseResult result = runner_.run(each, seeds_.first + number / cases_.size(), goesOn, extras);
    const bool hasPassed = result.verdict() == Verdict::Pass;
    return {hasPassed, [this, report, result = std::move(result), covered = std::move(covered)] {
              if (report != nullptr) report->add(result);
              coverage_.add(covered);
            }};
  }

  // One case under one seed, with its page or its series written besides the report.
  void runAndWrite(TestReport& report) {
    SimOptions options = options_;
    options.length.reset();
    options.seed = seeds_.first;
    const RunOutcome outcome = runOnce(loaded_, options, cases_.data());
    if (wasInterrupted()) return;
    report.add(*outcome.result);
    if (options_.test.countsCoverage()) runNumber(0, [] { return !wasInterrupted(); }, nullptr).handOver();
  }

  const LoadedModel& loaded_;
  const SimOptions& options_;
  const std::vector<TestCase>& cases_;
  CaseRunner runner_;
  Investigation investigation_;
  SeedRange seeds_;
  bool writesRun_ = false;
  Coverage coverage_;
  std::optional<OutputFile> lcov_;
};

}  // namespace

std::vector<const CheckedCase*> casesAskedFor(const LoadedModel& loaded, const SimOptions& options) {
  if (!loaded.cases.empty()) return naming("--case", [&] { return chooseCases(loaded.cases, options.test.caseId); });
  if (options.test.caseId.empty() && (options.test.investigates() || !loaded.program.invariants.empty()))
    return {&plainRun()};
  throw Refusal(concat(options.file, " has no test case; add `test-plan TP { case TC { at 1s expect … } }`"));
}

int runTests(const LoadedModel& loaded, const SimOptions& options) {
  const std::vector<TestCase> cases = compileChosen(loaded, options);
  return Batch(loaded, options, cases).run();
}

int traceCase(const LoadedModel& loaded, const SimOptions& options) {
  const std::vector<TestCase> cases = compileChosen(loaded, options);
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
  printError(failureLines(result, reproducingCommand(options, cases[0], result.seed, ambiguousIds(loaded.cases))));
  return kExitRunFailed;
}

}  // namespace arche
