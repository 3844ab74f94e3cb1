// The text keeps only a bounded tally for each case, so a million seeds take no more memory than a few.
#include "tools/archec/testing/report.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/drive/core/case_json.h"

namespace arche {

TestReport::TestReport(const SimOptions& options, const std::vector<TestCase>& cases,
                       const std::vector<CheckedCase>& all, SeedRange seeds)
    : options_(options), cases_(cases), ambiguousIds_(ambiguousIds(all)), seeds_(seeds), tallies_(cases.size()) {
  if (!options.test.junit.empty()) junit_.emplace(options.test.junit, options.test.seeds.has_value());
  std::string& out = output_.text();
  if (options.json) {
    json_.beginObject();
    json_.key("format").value(1);
    json_.key("cases").beginArray();
    return;
  }
  out = "Test cases";
  if (!options.plant.command.empty()) appendPrintable(out, " against " + options.plant.command);
  if (options.plant.isBuiltIn) out += " against the built-in MuJoCo";
  if (options.test.seeds) append(out, ", under the seeds ", seeds.first, "..", seeds.last);
  out += '\n';
  output_.flush();
}

void TestReport::add(const CaseResult& result) {
  const bool passed = result.verdict() == Verdict::Pass;
  const std::string command = passed ? "" : reproducingCommand(options_, *result.testCase, result.seed, ambiguousIds_);
  if (!passed && !firstFailure_) firstFailure_ = result;
  const std::string details =
      passed ? reservationLines(*result.testCase->program, result.notSimulated) : failureLines(result, command);

  // JUnit and JSON have an entry for each run.
  if (junit_) junit_->add(result, details);
  if (options_.json) {
    appendCaseJson(json_.newLine().next(), result, command);
    constexpr std::uint64_t kCasesInAWrite = 64;
    if (runs_ % kCasesInAWrite == kCasesInAWrite - 1) output_.flush();
  }

  // The text has one for each case, which is printed when its last seed is in.
  ++runs_;
  if (passed) ++passes_;
  if (passed && !result.notSimulated.empty()) ++passesWithReservations_;
  Tally& tally = tallies_[static_cast<std::size_t>(result.testCase - cases_.data())];
  count(tally, result, details);
  if (tally.runs == seeds_.count()) printTally(*result.testCase, tally);
}

void TestReport::count(Tally& tally, const CaseResult& result, const std::string& details) const {
  constexpr std::size_t kSeedsListed = 20;
  constexpr std::size_t kSeedsExplained = 3;
  ++tally.runs;
  if (result.verdict() == Verdict::Pass) {
    ++tally.passes;
    for (const Index thing : result.notSimulated) {
      if (std::ranges::count(tally.notSimulated, thing) == 0) tally.notSimulated.push_back(thing);
    }
    return;
  }
  if (tally.failingSeeds.size() == kSeedsListed) return;
  tally.failingSeeds.push_back(concat(result.seed));
  if (tally.failingSeeds.size() > kSeedsExplained) return;
  append(tally.details, options_.test.seeds ? concat("  seed ", result.seed, ":\n") : "", details);
}

void TestReport::printTally(const TestCase& testCase, const Tally& tally) {
  const std::uint64_t failures = tally.runs - tally.passes;
  if (failures == 0 && (options_.json || options_.quiet)) return;
  std::string text = caseLine(testCase, failures == 0);
  if (options_.test.seeds) {
    append(text, ": passed under ", tally.passes, " of ", tally.runs, " seed(s)");
    std::vector<std::string> seeds = tally.failingSeeds;
    if (failures > seeds.size()) seeds.push_back(concat(failures - seeds.size(), " more"));
    if (failures > 0) append(text, ", not under ", listed(seeds, seeds.size()));
  }
  append(text, '\n', reservationLines(*testCase.program, tally.notSimulated), tally.details);
  if (options_.json) return printError(text);
  output_.text() += text;
  output_.flush();
}

void TestReport::endCases() {
  // After Ctrl-C, some cases have run under only a part of the seeds.
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (tallies_[i].runs > 0 && tallies_[i].runs < seeds_.count()) printTally(cases_[i], tallies_[i]);
  }
  const std::string reservation = passesWithReservations_ == 0
                                      ? ""
                                      : concat(", ", passesWithReservations_, " of them with something not simulated");
  if (options_.json) {
    json_.endArray();
    json_.newLine().key("passed").value(passes_);
    json_.key("failed").value(runs_ - passes_);
  } else {
    append(output_.text(), passes_, " of ", runs_, " case(s) passed", reservation, '\n');
  }
  output_.flush();
}

void TestReport::addSection(std::string_view key, const std::string& text,
                            const std::function<void(JsonWriter&)>& write) {
  if (options_.json) {
    printError(text);
    return write(json_.newLine().key(key));
  }
  append(output_.text(), '\n', text);
  output_.flush();
}

int TestReport::finish() {
  if (options_.json) {
    json_.endObject();
    output_.text() += '\n';
  }
  output_.flush();
  if (wasInterrupted()) {
    printError(concat("archec: interrupted after ", runs_, " of ", seeds_.count() * cases_.size(), " case(s)\n"));
    return kExitInterrupted;
  }
  if (junit_) junit_->commit();
  return passes_ == runs_ ? kExitOk : kExitRunFailed;
}

}  // namespace arche
