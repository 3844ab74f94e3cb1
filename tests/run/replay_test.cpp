// However a run is stepped, copied, watched or carried, it is the same run. Every example and test model is a sample.
#include <gtest/gtest.h>

#include <random>

#include "engine/program/program_json.h"
#include "tests/support/model.h"
#include "tools/archec/files.h"

namespace arche::test {
namespace {

struct Sample {
  std::string path;
  Program program;
  Time end = 0;
  Simulation straight;
};

// Each is cut short after a fixed amount of work. The few that need more for their first instant are left out.
std::vector<Sample> loadSamples() {
  constexpr std::int64_t kWork = 2000;
  Lines paths = modelsUnder("examples");
  for (const char* folder : {"devices", "kernel", "language", "links", "machines"}) {
    for (std::string& path : modelsUnder(std::string("tests/models/") + folder)) paths.push_back(std::move(path));
  }
  std::vector<Sample> samples;
  for (const std::string& path : paths) {
    const std::optional<Program> program = Model(projectPath(path), readSourceFile).build({});
    if (!program) continue;
    Run trial(*program, program->seed);
    const Time end =
        trial.advance(program->duration, nullptr, kWork) == Progress::Paused ? trial.now() - 1 : trial.now();
    if (end < 0) continue;
    samples.push_back({path, *program, end, Simulation(*program)});
    samples.back().straight.advance(end);
  }
  return samples;
}

std::vector<Sample>& samples() {
  static std::vector<Sample> loaded = loadSamples();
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

TEST(SameRun, FromASnapshotTakenAnywhereWhileTheOriginalGoesOn) {
  std::mt19937_64 random(2);
  for (Sample& sample : samples()) {
    const std::int64_t work = sample.straight.run().workDone();
    for (int round = 0; round < 4; ++round) {
      Simulation original(sample.program);
      original.advance(sample.end, random() % (work + 1));
      Simulation restored = original;
      for (Simulation* simulation : {&original, &restored}) {
        simulation->advance(sample.end);
        expectSameRun(*simulation, sample);
      }
    }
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

TEST(SameRun, WhenEveryJobGoesTheGeneralWay) {
  for (Sample& sample : samples()) {
    Simulation general(sample.program);
    general.run().avoidDirectJobs();
    general.advance(sample.end);
    expectSameRun(general, sample);
  }
}

TEST(SameRun, FromAProgramThatWentThroughJson) {
  for (Sample& sample : samples()) {
    const std::string json = writeProgram(sample.program);
    EXPECT_EQ(json.find('<'), std::string::npos) << sample.path;
    Simulation carried(readProgram(json));
    EXPECT_TRUE(writeProgram(carried.program()) == json) << sample.path;
    carried.advance(sample.end);
    expectSameRun(carried, sample);
  }
}

TEST(SameRun, FromASecondCompilation) {
  for (const Sample& sample : samples())
    EXPECT_TRUE(writeProgram(compileFile(sample.path)) == writeProgram(sample.program)) << sample.path;
}

}  // namespace
}  // namespace arche::test
