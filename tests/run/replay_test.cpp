// However a run is stepped, watched or carried, it is the same run. The beginnings of the examples and test models are
// the samples. snapshot_test.cpp runs them whole.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <regex>

#include "engine/base/text.h"
#include "engine/program/stored_form.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

struct Sample {
  std::string path;
  Program program;
  Time end = 0;
  Simulation straight;
};

// Each that builds, cut short after this much work. The few that need more for their first instant are left out.
std::vector<Sample> loadSamples(const Lines& folders, std::int64_t work) {
  std::vector<Sample> samples;
  for (const std::string& folder : folders) {
    for (const std::string& path : modelsUnder(folder)) {
      const std::optional<Program> program = instantiate(Model(projectPath(path), readSourceFile)).takeProgram();
      if (!program) continue;
      Run trial(*program, program->seed);
      const Time end =
          trial.advance(program->duration, nullptr, work) == Progress::Paused ? trial.now() - 1 : trial.now();
      if (end < 0) continue;
      samples.push_back({path, *program, end, Simulation(*program)});
      samples.back().straight.advance(end);
    }
  }
  return samples;
}

std::vector<Sample>& samples() {
  static std::vector<Sample> loaded =
      loadSamples({"examples", "tests/models/devices", "tests/models/kernel", "tests/models/language",
                   "tests/models/links", "tests/models/machines"},
                  2000);
  return loaded;
}

void expectSameRun(Simulation& simulation, Sample& sample) {
  EXPECT_TRUE(simulation.jsonEvents() == sample.straight.jsonEvents()) << sample.path;
  EXPECT_EQ(simulation.finalValues(), sample.straight.finalValues()) << sample.path;
}

TEST(SameRun, ThereAreSamples) { EXPECT_GT(samples().size(), 60); }

TEST(SameRun, InAnyStepsWithPausesInsideInstantsAndReadsBetween) {
  std::mt19937_64 random(1);
  for (Sample& sample : samples()) {
    Simulation stepped(sample.program);
    for (Time time = 0; time < sample.end;) {
      time = std::min<Time>(sample.end, time + 1 + random() % (time + kMillisecond));
      while (stepped.advance(time, 1 + random() % 20) == Progress::Paused) stepped.finalValues();
    }
    stepped.advance(sample.end);
    expectSameRun(stepped, sample);
  }
}

TEST(SameRun, WithNobodyReadingItsTrace) {
  for (Sample& sample : samples()) {
    Simulation unread(sample.program);
    unread.run().advance(sample.end, nullptr);
    EXPECT_EQ(unread.finalValues(), sample.straight.finalValues()) << sample.path;
    EXPECT_EQ(unread.run().eventsTraced(), sample.straight.jsonEvents().size()) << sample.path;
  }
}

TEST(SameRun, WhenEveryPartIsObserved) {
  Lines folders{"examples"};
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/models"))) {
    // The models that probe the limits take long by design.
    if (entry.is_directory() && entry.path().filename() != "limits")
      folders.push_back("tests/models/" + entry.path().filename().string());
  }
  std::vector<Sample> all = loadSamples(folders, 20'000);
  EXPECT_GT(all.size(), 140U);
  for (Sample& sample : all) {
    Simulation observed(sample.program);
    for (Index part = 0; part < sample.program.parts.size(); ++part) observed.run().observe(part);
    observed.advance(sample.end);
    expectSameRun(observed, sample);
  }
}

// A set of states has a word for every 64. Choices that nothing leads to push each machine across the end of its first.
TEST(SameRun, WhenItsMachinesNeedMoreThanOneWord) {
  std::string padding = "states {";
  for (int i = 0; i < 61; ++i) append(padding, " pseudo choice Pad", i, " Pad", i, " -> Pad", i);
  int padded = 0;
  for (Sample& sample : loadSamples({"tests/models/machines", "tests/models/kernel"}, 20'000)) {
    const auto readPadded = [&](const std::string& path) {
      SourceFile file = readSourceFile(path);
      file.bytes = std::regex_replace(file.bytes, std::regex("\\bstates \\{"), padding);
      return file;
    };
    Simulation large(compile(Model(projectPath(sample.path), readPadded)));
    large.advance(sample.end);
    expectSameRun(large, sample);
    padded += std::ranges::any_of(large.program().components,
                                  [](const Component& each) { return each.machine.tables.wordCount > 1; });
  }
  EXPECT_GT(padded, 25);
}

TEST(SameRun, FromAProgramThatWasStored) {
  for (Sample& sample : samples()) {
    const std::string text = writeProgramText(sample.program);
    EXPECT_EQ(text.find('<'), std::string::npos) << sample.path;
    Simulation loaded(readProgramText(text));
    EXPECT_TRUE(writeProgramText(loaded.program()) == text) << sample.path;
    loaded.advance(sample.end);
    expectSameRun(loaded, sample);
  }
}

TEST(SameRun, FromASecondCompilation) {
  for (const Sample& sample : samples())
    EXPECT_TRUE(writeProgram(compileFile(sample.path)) == writeProgram(sample.program)) << sample.path;
}

}  // namespace
}  // namespace arche::test
