// A run's count of work is what lets Ctrl-C and the page stop it, so a costly event must count for more.
#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

std::int64_t workFor(std::string source, std::string_view length) {
  Simulation simulation(std::move(source));
  return simulation.runTo(length).run().workDone();
}

std::string ladder(int rungs, std::string_view capacitance) {
  return concat("const N = ", rungs, R"(
    import std.electrical
    component Sine { out y: signal equations { y = 10 * sin(314 * time) } }
    system S {
      part w: Sine  part s: SignalVoltage  part g: Ground  part r[N]: Resistor  part c[N]: Capacitor { C: )",
                capacitance, R"( }
      w.y -> s.u  s.n -- g.p  s.p -- r[0].p
      for i in 0..N { r[i].n -- c[i].p  c[i].n -- g.p }
      for i in 1..N { r[i - 1].n -- r[i].p }
      solver { step: 1ms }
    })");
}

std::string regions(int count) {
  std::string source = "message T {} component M { in rx: data receives T states { parallel state P {\n";
  for (int i = 0; i < count; ++i) append(source, "state R", i, " { state A", i, "  A", i, " -> A", i, " on T }\n");
  return source + R"(} } }
    component D { out tx: data sends T fn main() ```arche loop { send tx T; wait 1ms } ``` }
    system S { part m: M  part d: D  d.tx -> m.rx })";
}

TEST(Work, CountsTheStagesOfAStiffStep) {
  EXPECT_GT(workFor(ladder(20, "1e-7"), "20ms"), 10 * workFor(ladder(20, "1"), "20ms"));
}

TEST(Work, ARunPausesAmongTheImplicitStepsInsideAWrittenOne) {
  Simulation straight(ladder(1000, "1e-7"));
  Simulation stopped = straight;
  EXPECT_EQ(stopped.run().advance(kMillisecond, nullptr, 10'000), Progress::Paused);
  EXPECT_LT(stopped.run().now(), kMillisecond);
  EXPECT_EQ(stopped.runTo("1ms").finalValues(), straight.runTo("1ms").finalValues());
}

TEST(Work, CountsTransitionsThatFireTogether) {
  EXPECT_GT(workFor(regions(200), "10ms"), 100 * workFor(regions(2), "10ms"));
}

}  // namespace
}  // namespace arche::test
