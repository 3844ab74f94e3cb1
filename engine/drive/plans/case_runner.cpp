// The table of Executables is filled before any run starts and is only read after that, so threads need no lock.
#include "engine/drive/plans/case_runner.h"

#include <utility>

#include "engine/drive/harness.h"

namespace arche {

CaseRunner::CaseRunner(std::span<const TestCase> cases) {
  for (const TestCase& each : cases) {
    std::shared_ptr<const Executable>& executable = executables_[each.program.get()];
    if (!executable) executable = std::make_shared<const Executable>(*each.program);
  }
}

CaseResult CaseRunner::run(const TestCase& testCase, std::uint64_t seed, std::vector<Input> inputs, Plant* plant,
                           const GoesOn& goesOn) const {
  if (!testCase.problem.empty()) return {&testCase, seed, testCase.problem};
  RunSpec spec{
      .seed = seed, .end = testCase.length, .inputs = std::move(inputs), .startChanges = testCase.startChanges};
  Harness harness(executables_.at(testCase.program.get()), std::move(spec), {plant, testCase.keyframe, &testCase});
  harness.runToEnd(nullptr, goesOn);
  harness.finishPlant();
  return *harness.caseResult();
}

}  // namespace arche
