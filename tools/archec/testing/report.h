// The report of `--test`, written as the results come: as text or JSON on standard output, and as JUnit XML.
// With JSON, the text of the cases that did not pass goes to standard error.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "tools/archec/testing/case_text.h"
#include "tools/archec/testing/junit.h"
#include "tools/host/console.h"

namespace arche {

class TestReport {
 public:
  // `cases` are those that run, out of `all`.
  TestReport(const SimOptions& options, const std::vector<TestCase>& cases, const std::vector<CheckedCase>& all,
             SeedRange seeds);

  // In order of seed, then of case.
  void add(const CaseResult& result);
  // Prints what is still owed of the cases, and their count.
  void endCases();
  // After that: a further section of the text, or a further key of the JSON.
  void addSection(std::string_view key, const std::string& text, const std::function<void(JsonWriter&)>& write);
  // Gives the exit status.
  int finish();

  [[nodiscard]] const std::optional<CaseResult>& firstFailure() const { return firstFailure_; }
  [[nodiscard]] const std::set<std::string>& ambiguous() const { return ambiguousIds_; }

 private:
  // One case over all the seeds so far.
  struct Tally {
    std::uint64_t runs = 0;
    std::uint64_t passes = 0;
    std::vector<std::string> failingSeeds;  // the first of them
    std::string details;                    // of fewer still
    std::vector<Index> notSimulated;        // under any seed that passed
  };

  void count(Tally& tally, const CaseResult& result, const std::string& details) const;
  void printTally(const TestCase& testCase, const Tally& tally);

  const SimOptions& options_;
  const std::vector<TestCase>& cases_;
  std::set<std::string> ambiguousIds_;
  SeedRange seeds_;
  std::vector<Tally> tallies_;
  std::uint64_t runs_ = 0;
  std::uint64_t passes_ = 0;
  std::uint64_t passesWithReservations_ = 0;
  std::optional<JunitReport> junit_;
  std::optional<CaseResult> firstFailure_;
  Output output_;
  JsonWriter json_{output_.text()};
};

}  // namespace arche
