#include "tests/run/model_runs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/core/harness.h"
#include "tests/support/command.h"
#include "tools/archec/input_flags.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

// Each distinct list of the flags that decide a run, as pairs of a flag and its value.
std::set<Lines> flagsIn(const std::string& path) {
  const std::set<std::string> deciding{"--system", "--keyframe", "--set", "--for", "--send", "--push", "--fault"};
  std::set<Lines> lists;
  for (const std::string& line : splitLines(readFile(path))) {
    const bool hasPlatform =
        line.starts_with("//$ run") || line.starts_with("//$ test") || line.starts_with("//   archec test");
    if (!line.starts_with("//$ sim") && !hasPlatform) continue;
    const Lines words = splitArguments(line);
    Lines flags = hasPlatform ? Lines{"platform", "on"} : Lines{};
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (deciding.contains(words[i])) flags.insert(flags.end(), {words[i], words[i + 1]});
    }
    lists.insert(flags);
  }
  return lists.empty() ? std::set<Lines>{Lines{}} : lists;
}

SimOptions optionsOf(const Lines& flags) {
  SimOptions options;
  for (std::size_t i = 0; i < flags.size(); i += 2) {
    const std::string& value = flags[i + 1];
    if (flags[i] == "--system") options.selection.system = value;
    if (flags[i] == "--keyframe") options.selection.keyframe = value;
    if (flags[i] == "--set") options.selection.settings.push_back(value);
    if (flags[i] == "--for") options.length = parseDuration(value);
    if (flags[i] == "--send") options.sends.push_back(value);
    if (flags[i] == "platform") options.selection.platform = PlatformIs::On;
    if (flags[i] == "--fault") options.faults.push_back(value);
    if (flags[i] == "--push") options.pushes.push_back(value);
  }
  return options;
}

// A case's judge cannot be copied, so the case is run once and its recording is what is tested, as in the page.
void forEachCase(const Model& model, const BuiltSystem& built, const Selection& selection, const RunVisitor& visit) {
  std::vector<const CheckedCase*> chosen;
  chosen.reserve(built.cases.size());
  for (const CheckedCase& each : built.cases) chosen.push_back(&each);
  for (const TestCase& testCase : compileCases(model, chosen, selection)) {
    if (!testCase.problem.empty()) continue;
    SCOPED_TRACE(testCase.id);
    const RunSpec spec{.seed = testCase.program->seed, .end = testCase.length, .startChanges = testCase.startChanges};
    Harness harness(*testCase.program, spec, {.testCase = &testCase, .keepsRecording = true});
    harness.runToEnd(nullptr, [] { return true; });
    visit(*testCase.program, harness.recording());
  }
}

}  // namespace

Lines runnableModels() {
  Lines paths = modelsUnder("tests/models");
  std::ranges::copy(modelsUnder("examples"), std::back_inserter(paths));
  std::erase_if(paths, [](const std::string& path) { return path.find("/parts/") != std::string::npos; });
#ifndef NDEBUG
  // These run into the limits by design, which takes an unoptimised build minutes.
  std::erase_if(paths, [](const std::string& path) { return path.starts_with("tests/models/limits/"); });
  // So do these, which switch tens of thousands of times. Smaller switched circuits stay.
  std::erase_if(paths, [](const std::string& path) {
    return path.ends_with("/pwm-motor.arche") || path.ends_with("/pmsm-drive.arche");
  });
#endif
  return paths;
}

void forEachRunOf(const std::string& file, const RunVisitor& visit) {
  const std::string path = projectPath(file);
  const Model model(path, readSourceFile);
  int runs = 0;
  for (const Lines& flags : flagsIn(path)) {
    SCOPED_TRACE(testing::PrintToString(flags));
    const SimOptions options = optionsOf(flags);
    BuiltSystem built = buildWholeModel(model, options.selection);
    const std::optional<Program> program = built.instance.takeProgram();
    if (!program) continue;
    RunSpec spec{.seed = program->seed, .end = options.length.value_or(program->duration)};
    try {
      spec.inputs = gatherInputs(*program, options).inputs;
    } catch (const Refusal&) {
      continue;
    }
    visit(*program, spec);
    if (++runs == 1) forEachCase(model, built, options.selection, visit);
  }
  // Only a model that is there to be refused has nothing to run.
  const std::string text = readFile(path);
  EXPECT_TRUE(runs > 0 || text.find("//:exit") != std::string::npos);
}

}  // namespace arche::test
