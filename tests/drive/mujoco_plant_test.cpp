// The engine's side of the built-in MuJoCo, against a stand-in for it: pauses, snapshots and their budget.
#include <gmock/gmock.h>

#include "engine/base/json.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/core/pose_track.h"
#include "engine/replay/timeline.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

constexpr std::string_view kLoop = R"(
message X { x: float64 }
sensor Gauge { out out: data sends X { noise: 0.1 } }
actuator Valve { in cmd: data receives X { lag: 3ms } }
component Control {
  in rx: data receives X { on-receive ```arche send cmd X { x: 1 - x } ``` }
  out cmd: data sends X
}
system Loop {
  part gauge: Gauge
  part control: Control
  part valve: Valve
  gauge.out -> control.rx
  control.cmd -> valve.cmd
  plant "tank.xml" { gauge.out.x <- "level"  valve.cmd.x -> "inflow" }
})";

// A tank that sums its control, and whose state is as large as a big world's.
class SummingMujoco final : public Mujoco {
 public:
  static constexpr std::size_t kStateSize = 20'000;

  MujocoOpening open(const std::string& /*request*/) override {
    return {{0, 2 * kMillisecond, 2, 500}, std::vector<double>(kStateSize), {0}};
  }
  MujocoRemark advance(const MujocoPeriod& period, std::span<double> state, std::span<double> sensed) override {
    for (const double control : period.controls.first(period.steps)) state[0] += control / 100;
    state[0] += static_cast<double>(period.pushes.size()) / 1000;
    sensed[0] = state[0];
    return {};
  }
  std::string bodyFault(const std::string& /*body*/) override { return ""; }
};

class BuiltInPlant : public testing::Test {
 protected:
  void SetUp() override { builtInMujoco() = &mujoco; }
  void TearDown() override { builtInMujoco() = nullptr; }

  [[nodiscard]] const Program& program() const { return built.instance.program(); }

  SummingMujoco mujoco;
  Model model = compileFiles({{"main.arche", std::string(kLoop)}});
  BuiltSystem built = buildWholeModel(model, {}, PlantIs::BuiltIn);
  RunSpec spec{.end = 10 * kSecond, .mujoco = built.mujoco};
};

TEST_F(BuiltInPlant, InputsGivenBetweenSlicesReplayInOneGo) {
  Timeline timeline(program(), spec);
  const Json push = parseJson(R"({"kind": "force", "body": "b", "force": [1, 0, 0], "duration": 3000000})");
  const Json command = parseJson(R"({"x": 5})");
  for (std::int64_t work = 1; work < 1200; work += 7) {
    timeline.seek(spec.end, work);
    if (work % 2 == 0) timeline.addInput(bodyInput(program(), push));
    timeline.addInput(injectInput(program(), timeline.names(), "valve.cmd", "X", command));
  }
  timeline.seek(timeline.now() + 10 * kMillisecond);

  Cursor replay(program(), spec);
  replay.advance(timeline.spec().inputs, timeline.now(), nullptr);
  EXPECT_GT(replay.mujoco()->state()[0], 1);
  EXPECT_EQ(replay.mujoco()->state()[0], timeline.cursor().mujoco()->state()[0]);
  EXPECT_EQ(replay.run.hash(), timeline.run().hash());
}

TEST_F(BuiltInPlant, ItsStateCountsAgainstTheSnapshotsBudget) {
  constexpr std::size_t kStateBytes = SummingMujoco::kStateSize * sizeof(double);
  Timeline timeline(program(), spec, {.snapshots = {.bytes = 8 * kStateBytes}});
  timeline.seek(7 * kSecond);
  const std::uint64_t atSeven = timeline.run().hash();
  timeline.seek(spec.end);
  EXPECT_THAT(timeline.snapshots().count(), testing::AllOf(testing::Ge(4), testing::Le(8)));
  EXPECT_GT(timeline.snapshots().bytes(), (timeline.snapshots().count() - 1) * kStateBytes);
  timeline.seek(7 * kSecond);
  EXPECT_EQ(timeline.run().hash(), atSeven);
}

TEST(Poses, ALongTrackKeepsEvenlySpacedOnes) {
  PoseTrack track(10, 8);
  for (int period = 0; period <= 13; ++period) {
    const auto place = static_cast<float>(period);
    track.add(Time{10} * period, std::vector{place, -place});
  }
  EXPECT_EQ(track.every(), 40);
  EXPECT_THAT(std::vector(track.numbers().begin(), track.numbers().end()),
              testing::ElementsAre(0, 0, 4, -4, 8, -8, 12, -12));
}

}  // namespace
}  // namespace arche::test
