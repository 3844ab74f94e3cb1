// The reader of a plant's answers, on bytes alone.
#include <gtest/gtest.h>

#include "engine/drive/core/harness.h"
#include "tests/support/model.h"
#include "tests/support/recorded_channel.h"

namespace arche::test {
namespace {

std::string failureWith(const Program& program, std::string_view answers) {
  const std::unique_ptr<Plant> plant = linePlant(program, std::make_unique<RecordedChannel>(answers), "");
  Harness harness(program, {}, {.plant = plant.get()});
  harness.runTo(2 * kMillisecond, nullptr, [] { return true; });
  return harness.plantFailure();
}

TEST(PlantAnswers, AChangedByteIsTakenOrExplained) {
  const Program tank = compileFile("tests/plants/tank.arche");
  const std::string answers = R"({"period":2000000,"sensors":["probe.out"],"actuators":["pump.cmd"],"messages":[]})"
                              "\n"
                              R"({"messages":[{"from":"probe.out","msg":"LEVEL","payload":{"v":1}}],"error":null})";
  ASSERT_EQ(failureWith(tank, answers), "");
  constexpr std::string_view kBytes("\0\xFF\n\"\\{}[],:-.e0 x", 17);
  std::size_t failures = 0;
  for (std::size_t at = 0; at < answers.size(); ++at) {
    for (const char byte : kBytes) {
      std::string changed = answers;
      changed[at] = byte;
      const std::string failure = failureWith(tank, changed);
      if (failure.empty()) continue;
      ++failures;
      EXPECT_TRUE(failure.starts_with("at the start, ") || failure.starts_with("in the step to ")) << failure;
    }
  }
  EXPECT_GT(failures, answers.size() * kBytes.size() * 3 / 4);
}

}  // namespace
}  // namespace arche::test
