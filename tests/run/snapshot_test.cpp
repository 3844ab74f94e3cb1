// A snapshot goes on just as its original does. Every example and test model is run whole: with the flags of each of
// its `//$ sim` and `//$ run` lines, and under each of its test cases.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/core/harness.h"
#include "engine/run/invariants.h"
#include "engine/run/trace_printing.h"
#include "tests/support/command.h"
#include "tests/support/model.h"
#include "tools/archec/input_flags.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

// Keeps the start of a stretch of the trace. Its length and what it led to are in the run's hash.
class StretchOfTrace final : public TraceSink {
 public:
  explicit StretchOfTrace(const Run& run) : run_(run) {}

  void write(const TraceEvent& event) override {
    if (json.size() < 200'000) appendEventJson(json, run_.program(), run_.values(), event);
  }

  std::string json;

 private:
  const Run& run_;
};

// Runs in stretches that end anywhere, even inside an instant. The original runs each stretch first, then a snapshot
// from its start does, and the snapshot is the next original. At the end all must equal a run that was left alone.
void expectSnapshotsToGoOn(const Program& program, const RunSpec& spec) {
  const InputSources sources{spec.inputs};
  Driver alone(program, spec);
  alone.drive(sources, spec.end, nullptr);

  std::mt19937_64 random(static_cast<std::uint64_t>(alone.effort()));
  Driver original(program, spec);
  for (Progress progress = Progress::Paused; progress == Progress::Paused;) {
    const Pacing pacing{1 + static_cast<std::int64_t>(random() % (original.effort() + 3))};
    Driver snapshot = original;
    StretchOfTrace expected(original.run);
    StretchOfTrace actual(snapshot.run);
    progress = original.drive(sources, spec.end, &expected, pacing);
    ASSERT_EQ(snapshot.drive(sources, spec.end, &actual, pacing), progress);
    ASSERT_TRUE(actual.json == expected.json) << "up to " << timeText(original.run.now());
    ASSERT_EQ(snapshot.run.hash(), original.run.hash()) << "at " << timeText(original.run.now());
    if (progress != Progress::Ended) {
      ASSERT_EQ(findBrokenInvariant(*snapshot.run.executable(), snapshot.run.state()), std::nullopt);
    }
    original = std::move(snapshot);
  }
  EXPECT_EQ(original.run.hash(), alone.run.hash());
}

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
void expectSnapshotsOfCasesToGoOn(const Model& model, const BuiltSystem& built, const Selection& selection) {
  std::vector<const CheckedCase*> chosen;
  chosen.reserve(built.cases.size());
  for (const CheckedCase& each : built.cases) chosen.push_back(&each);
  for (const TestCase& testCase : compileCases(model, chosen, selection)) {
    if (!testCase.problem.empty()) continue;
    SCOPED_TRACE(testCase.id);
    const RunSpec spec{.seed = testCase.program->seed, .end = testCase.length, .startChanges = testCase.startChanges};
    Harness harness(*testCase.program, spec, {.testCase = &testCase, .keepsRecording = true});
    harness.runToEnd(nullptr, [] { return true; });
    expectSnapshotsToGoOn(*testCase.program, harness.recording());
  }
}

class Snapshots : public testing::TestWithParam<std::string> {};

TEST_P(Snapshots, GoOnAsTheirOriginalsDo) {
  const std::string path = projectPath(GetParam());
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
    expectSnapshotsToGoOn(*program, spec);
    if (++runs == 1) expectSnapshotsOfCasesToGoOn(model, built, options.selection);
  }
  // Only a model that is there to be refused has nothing to run.
  const std::string text = readFile(path);
  EXPECT_TRUE(runs > 0 || text.find("//:exit") != std::string::npos);
}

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

INSTANTIATE_TEST_SUITE_P(, Snapshots, testing::ValuesIn(runnableModels()),
                         [](const testing::TestParamInfo<std::string>& each) { return testNameOf(each.param); });

}  // namespace
}  // namespace arche::test
