// The report as JUnit XML: a suite for each plan, and a test for each case and seed. The totals stand at
// the top of the file, so it is gathered in memory and written at the end.
#pragma once

#include <string>
#include <vector>

#include "engine/drive/core/judge.h"
#include "tools/host/files.h"

namespace arche {

class JunitReport {
 public:
  // Throws a Refusal when the file cannot be made.
  JunitReport(const std::string& path, bool namesSeeds) : file_(path), namesSeeds_(namesSeeds) {}

  // `details` says why a case did not pass, or what a pass takes no account of.
  void add(const CaseResult& result, const std::string& details);
  void commit();

 private:
  struct Counts {
    std::uint64_t tests = 0;
    std::uint64_t failures = 0;
    std::uint64_t errors = 0;

    void add(Verdict verdict);
    [[nodiscard]] std::string attributes() const;
  };

  struct Suite {
    std::string plan;
    Counts counts;
    std::string tests;
  };

  OutputFile file_;
  bool namesSeeds_;
  Counts counts_;
  std::vector<Suite> suites_;
};

}  // namespace arche
