// A snapshot goes on just as its original does, in every run of every example and test model.
#include <gtest/gtest.h>

#include <random>

#include "engine/base/text.h"
#include "engine/run/invariants.h"
#include "tests/run/model_runs.h"
#include "tests/support/twin_runs.h"

namespace arche::test {
namespace {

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

class Snapshots : public testing::TestWithParam<std::string> {};

TEST_P(Snapshots, GoOnAsTheirOriginalsDo) { forEachRunOf(GetParam(), expectSnapshotsToGoOn); }

INSTANTIATE_TEST_SUITE_P(, Snapshots, testing::ValuesIn(runnableModels()),
                         [](const testing::TestParamInfo<std::string>& each) { return testNameOf(each.param); });

}  // namespace
}  // namespace arche::test
