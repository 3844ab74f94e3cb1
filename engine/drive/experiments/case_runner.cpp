// The table of Executables is filled before any run starts and is only read after that, so threads need no lock.
#include "engine/drive/experiments/case_runner.h"

#include <utility>

#include "engine/base/text.h"

namespace arche {

CaseRunner::CaseRunner(std::span<const TestCase> cases, Surroundings surroundings)
    : surroundings_(std::move(surroundings)) {
  for (const TestCase& each : cases) {
    Prepared& prepared = prepared_[each.program.get()];
    if (prepared.executable) continue;
    prepared.executable = std::make_shared<const Executable>(*each.program);
    if (surroundings_.inputsFor) prepared.inputs = surroundings_.inputsFor(*each.program);
  }
}

CaseResult CaseRunner::run(const TestCase& testCase, std::uint64_t seed, const GoesOn& goesOn,
                           const RunExtras& extras) const {
  if (!testCase.problem.empty()) return {&testCase, seed, {testCase.problem}};
  const Prepared& prepared = prepared_.at(testCase.program.get());
  const std::unique_ptr<Plant> plant = surroundings_.launchPlant ? surroundings_.launchPlant(testCase) : nullptr;
  const std::unique_ptr<Cosimulation> fmus = surroundings_.launchFmus ? surroundings_.launchFmus(testCase) : nullptr;
  Harness harness(prepared.executable,
                  specOf(testCase, seed, extras.inputs != nullptr ? *extras.inputs : prepared.inputs),
                  {plant.get(), testCase.keyframe, &testCase, extras.keepsRecording, fmus.get()});
  extras.drive ? extras.drive(harness) : void(harness.runToEnd(extras.sink, goesOn));
  harness.finish();
  if (extras.atEnd) extras.atEnd(harness);
  return *harness.caseResult();
}

void refuseErrors(const Instance& instance) {
  for (const Diagnostic& diagnostic : instance.diagnostics()) {
    if (diagnostic.severity == Severity::Error) throw Refusal(diagnostic.message);
  }
}

std::vector<const CheckedCase*> chooseCases(std::span<const CheckedCase> all, const std::string& wanted) {
  std::vector<const CheckedCase*> chosen;
  std::vector<std::string> names;
  for (const CheckedCase& decl : all) {
    const std::string& id = names.emplace_back(decl.id());
    if (wanted.empty() || wanted == id || wanted == concat(decl.plan, '/', id)) chosen.push_back(&decl);
  }
  const bool namesACase = !chosen.empty();
  for (const CheckedCase& decl : all) {
    if (!namesACase && decl.plan == wanted) chosen.push_back(&decl);
  }
  if (chosen.empty()) throw Refusal(withCure(concat("there is no case `", wanted, '`'), suggestion(wanted, names)));
  return chosen;
}

}  // namespace arche
