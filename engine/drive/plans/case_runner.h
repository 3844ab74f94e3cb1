// Runs any of a batch's cases under any seed, on any thread. Each Program is made ready once, so one more run costs
// only its own state, however many cases there are.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/drive/core/driver.h"
#include "engine/drive/core/plant.h"
#include "engine/drive/plans/judge.h"

namespace arche {

class CaseRunner {
 public:
  // The cases must outlive it and its results.
  explicit CaseRunner(std::span<const TestCase> cases);

  // `inputs` come on top of the case's own lines. `plant` is one that has not been started, or null.
  [[nodiscard]] CaseResult run(const TestCase& testCase, std::uint64_t seed, std::vector<Input> inputs, Plant* plant,
                               const GoesOn& goesOn) const;

 private:
  std::map<const Program*, std::shared_ptr<const Executable>> executables_;
};

}  // namespace arche
