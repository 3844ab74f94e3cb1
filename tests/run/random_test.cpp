#include "engine/base/random.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/text.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

// Draws from all three kinds of stream. `others` goes into the system, before the rest.
std::string drawingModel(std::string_view others = "") {
  return concat(R"(
    message READ { x: float64, sent: duration }
    sensor Probe {
      out tx: data sends READ { noise: { x: 1 } }
      fn main() ```arche loop { log "{rand()} {gauss()}"; send tx READ { sent: now() }; wait 1ms } ```
    }
    component Sink { in rx: data { on-receive ```arche log "{x} after {now() - sent}" ``` } }
    system S { )",
                others, " part probe: Probe  part sink: Sink  probe.tx -> sink.rx { jitter: 1us  loss: 0.25 } }");
}

// The noise on `count` readings of two fields, with a deviation of 2 around 10, scaled back to a standard normal.
std::vector<double> standardisedNoise(int count) {
  Simulation simulation(concat(R"(
    message READ { x: float64, y: float64 }
    sensor Probe {
      out tx: data sends READ { noise: 2 }
      fn main() ```arche for i in 0..)",
                               count, R"( { send tx READ { x: 10, y: 10 } } ```
    }
    component Sink { in rx: data { on-receive ```arche log (x - 10) / 2; log (y - 10) / 2 ``` } }
    system S { part probe: Probe  part sink: Sink  probe.tx -> sink.rx })"));
  std::vector<double> values;
  for (const std::string& text : simulation.runTo("0s").logs()) values.push_back(std::stod(text));
  return values;
}

// Kolmogorov and Smirnov's statistic, times the root of the count. By chance it passes 1.95 once in a thousand.
template <typename Cumulative>
double distanceFrom(Cumulative cumulative, std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  double largest = 0;
  double below = 0;
  for (const double value : values) {
    const double gap = cumulative(value) - below++ / count;
    largest = std::max({largest, gap, 1 / count - gap});
  }
  return largest * std::sqrt(count);
}

TEST(Random, TheGeneratorIsSplitMix64) {
  Slot stream = 1234567;
  for (const std::uint64_t expected : {6457827717110365317U, 3203168211198807973U, 9817491932198370423U})
    EXPECT_EQ(random::nextBits(stream), expected);
}

// A change here changes every user's runs.
TEST(Random, TheDrawsOfAPartASensorAndALinkArePinned) {
  EXPECT_THAT(Simulation(drawingModel()).runTo("2.5ms").logs(),
              testing::ElementsAre("0.4748098300198481 -1.1860963866839145", "-0.8656222338591363 after 704",
                                   "0.10264823621934727 -0.8147246813381166", "0.4430541120107385 0.5945460525227461",
                                   "0.0009022288261546026 after 299"));
}

TEST(Random, NoiseIsGaussianAndUncorrelated) {
  const std::vector<double> values = standardisedNoise(20'000);
  ASSERT_EQ(values.size(), 40'000);
  EXPECT_LT(distanceFrom([](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }, values), 1.95);
  // 108 are expected beyond three deviations, give or take 10.
  EXPECT_NEAR(std::ranges::count_if(values, [](double x) { return std::abs(x) > 3; }), 108, 40);
  // The next value is the other field, and the one after is the next reading. The standard error is 0.005.
  for (const std::size_t lag : {1, 2}) {
    double sum = 0;
    for (std::size_t i = lag; i < values.size(); ++i) sum += values[i] * values[i - lag];
    EXPECT_NEAR(sum / values.size(), 0, 0.02) << lag;
  }
}

TEST(Random, FirstDrawsAreUniformAcrossNeighbouringSeeds) {
  std::vector<double> values;
  for (std::uint64_t seed = 0; seed < 20'000; ++seed) {
    Slot stream = random::seededStream(seed, 1);
    values.push_back(random::uniform(stream));
  }
  EXPECT_LT(distanceFrom([](double x) { return x; }, values), 1.95);
}

TEST(Random, EveryDrawChangesWithTheSeed) {
  const Lines first = Simulation(compile(drawingModel()), 1).runTo("50ms").logs();
  const Lines second = Simulation(compile(drawingModel()), 2).runTo("50ms").logs();
  for (const std::string& line : first) EXPECT_EQ(std::ranges::count(second, line), 0) << line;
  EXPECT_EQ(Simulation(drawingModel() + "simulation { seed: 2 }").runTo("50ms").logs(), second);
}

TEST(Random, AnUnrelatedPartOrLinkChangesNoOtherDraw) {
  const Lines alone = Simulation(drawingModel()).runTo("50ms").trace(TraceKind::Log);
  Lines crowded =
      Simulation(drawingModel("part extra: Probe  part extraSink: Sink  extra.tx -> extraSink.rx { loss: 0.5 }"
                              "probe.tx -> extraSink.rx { jitter: 1ms }"))
          .runTo("50ms")
          .trace(TraceKind::Log);
  EXPECT_GT(std::erase_if(crowded, [](const std::string& line) { return line.find("extra") != std::string::npos; }),
            100);
  EXPECT_EQ(crowded, alone);
}

TEST(Random, TwinPartsDrawDifferently) {
  const Lines logs = Simulation(drawingModel("part twin: Probe")).runTo("0s").logs();
  EXPECT_NE(logs.at(0), logs.at(1));
}

TEST(Random, AllReceiversOfAReadingGetTheSameNoise) {
  const std::string source = drawingModel("part a: Sink  part b: Sink  probe.tx -> a.rx  probe.tx -> b.rx");
  Simulation simulation(source);
  EXPECT_NE(simulation.runTo("5ms").number("a.rx.x"), 0);
  EXPECT_EQ(simulation.value("a.rx.x"), simulation.value("b.rx.x"));
  EXPECT_EQ(simulation.value("a.rx.x"), simulation.value("probe.tx.x"));
}

}  // namespace
}  // namespace arche::test
