// Runs any of a batch's cases under any seed, on any thread. Each Program is made ready once, so one more run costs
// only its own state, however many cases there are.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/compile/model.h"
#include "engine/compile/plans/checked_case.h"
#include "engine/drive/core/harness.h"

namespace arche {

// Both ends count.
struct SeedRange {
  std::uint64_t first = 1;
  std::uint64_t last = 1;

  [[nodiscard]] std::uint64_t count() const { return last - first + 1; }
};

// What takes part in a case's runs from outside. Any may be empty.
struct Surroundings {
  // Inputs name ports and sources, which each Program numbers in its own way.
  std::function<SavedInputs(const Program&)> inputsFor;
  std::function<std::unique_ptr<Plant>(const TestCase&)> launchPlant;
  std::function<std::unique_ptr<Cosimulation>(const TestCase&)> launchFmus;
};

// What one run does otherwise than usual.
struct RunExtras {
  const SavedInputs* inputs = nullptr;  // in place of those of the Surroundings
  TraceSink* sink = nullptr;
  bool keepsRecording = false;
  std::function<void(Harness&)> drive;  // in place of running to the end
  std::function<void(Harness&)> atEnd;
};

class CaseRunner {
 public:
  // The cases must outlive it and its results. Throws a Refusal for a bad input.
  explicit CaseRunner(std::span<const TestCase> cases, Surroundings surroundings = {});

  [[nodiscard]] CaseResult run(const TestCase& testCase, std::uint64_t seed, const GoesOn& goesOn,
                               const RunExtras& extras = {}) const;
  [[nodiscard]] const std::shared_ptr<const Executable>& executableOf(const TestCase& testCase) const {
    return prepared_.at(testCase.program.get()).executable;
  }
  [[nodiscard]] const SavedInputs& inputsOf(const TestCase& testCase) const {
    return prepared_.at(testCase.program.get()).inputs;
  }

 private:
  struct Prepared {
    std::shared_ptr<const Executable> executable;
    SavedInputs inputs;
  };

  Surroundings surroundings_;
  std::map<const Program*, Prepared> prepared_;
};

// Throws the first error as a Refusal. For settings that come after the model itself has been found sound.
void refuseErrors(const Instance& instance);

// `wanted` is a case, a plan, PLAN/CASE, or empty for all. Throws a Refusal when that is none of them.
std::vector<const CheckedCase*> chooseCases(std::span<const CheckedCase> all, const std::string& wanted);

}  // namespace arche
