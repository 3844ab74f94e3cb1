// Properties of the solver that no single model shows.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/program/stored_form.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

// A logistic curve, which is nonlinear and has a closed form.
double logisticError(Time step) {
  Simulation simulation(concat("component C { quantity x: float64 = 0.1  equations { der(x) = 3 * x * (1 - x) } }\n",
                               "system S { part c: C  solver { step: ", step, "ns } }"));
  return std::fabs(simulation.runTo("1s").number("c.x") - 1 / (1 + 9 * std::exp(-3.0)));
}

double oscillatorError(Time step) {
  Simulation simulation(
      concat("import std.translational\n"
             "system S { part m: Mass { s: 1 }  part k: Spring { c: 25 }  part wall: Fixed\n"
             "  wall.flange -- k.a  k.b -- m.a  solver { step: ",
             step, "ns } }"));
  simulation.runTo("1s");
  return std::hypot(simulation.number("m.s") - std::cos(5.0), simulation.number("m.v") / 5 + std::sin(5.0));
}

TEST(Solver, HalvingTheStepDividesTheErrorBySixteen) {
  for (const Time step : {20 * kMillisecond, 10 * kMillisecond, 5 * kMillisecond}) {
    EXPECT_NEAR(logisticError(step) / logisticError(step / 2), 16, 1) << step;
    EXPECT_NEAR(oscillatorError(step) / oscillatorError(step / 2), 16, 1) << step;
  }
}

struct Scene {
  std::string path;
  Time length;
  std::string source;
};

void pushAt(Simulation& simulation, const Scene& scene, Time time) {
  const Names names(simulation.program());
  simulation.advance(time);
  simulation.apply({time, pushInput(simulation.program(), names, scene.source, -0.125, scene.length / 7)});
}

class Watching : public testing::TestWithParam<Scene> {};

// Pauses at any nanosecond or in the middle of an instant, reads everything, and goes on from a copy.
void wander(Simulation& simulation, Time until, Time stride, Slot& stream) {
  while (simulation.run().now() < until) {
    const Time next = std::min(until, simulation.run().now() + random::upTo(stream, stride));
    while (simulation.advance(next, 1 + random::upTo(stream, 40)) == Progress::Paused) {
      if (random::uniform(stream) < 0.1) simulation.finalValues();
    }
    simulation.finalValues();
    Simulation snapshot = simulation;
    simulation.advance(next + stride);
    simulation = snapshot;
  }
}

TEST_P(Watching, ChangesNoBit) {
  const Scene& scene = GetParam();
  const Program program = compileFile(scene.path);
  const Time pushTime = scene.length / 3 + 7;
  Simulation straight(program);
  pushAt(straight, scene, pushTime);
  straight.advance(scene.length);

  Simulation watched(readProgram(writeProgram(program)));
  Slot stream = 5;
  wander(watched, pushTime, scene.length / 50, stream);
  pushAt(watched, scene, pushTime);
  wander(watched, scene.length, scene.length / 50, stream);
  EXPECT_EQ(watched.jsonEvents(), straight.jsonEvents());
  EXPECT_EQ(watched.finalValues(), straight.finalValues());
  EXPECT_EQ(straight.run().errorCount(), 0);
}

INSTANTIATE_TEST_SUITE_P(Examples, Watching,
                         testing::Values(Scene{"examples/pwm-motor.arche", 150 * kMillisecond, "load.T"},
                                         Scene{"examples/thermostat.arche", 7200 * kSecond, "outside.T"},
                                         Scene{"examples/mass-on-a-spring.arche", 5 * kSecond, "hand.F"},
                                         Scene{"examples/two-tanks.arche", 400 * kSecond, "drain.P"},
                                         Scene{"examples/buck-converter.arche", 3 * kMillisecond, "supply.V"},
                                         Scene{"examples/pmsm-drive.arche", 20 * kMillisecond, "bus.V"},
                                         Scene{"examples/hydraulic-cylinder.arche", 8 * kSecond, "motor.w"}),
                         [](const auto& scene) { return concat(scene.index); });

TEST(Solver, ABodyThatOnlyLooksChangesNoBit) {
  const auto finalsWith = [](std::string_view body) {
    Simulation simulation(
        concat("component C { quantity x: float64 = 1  var k: float64 = 1  var flips: int32\n"
               "  equations { der(x) = cos(9 * time) - k * x * x }\n"
               "  states { state A  A when [x < 0.5] do ```arche flips += 1; k = 0.5 ``` }\n"
               "  fn main() ```arche loop { wait 777us; ",
               body,
               " } ``` }\n"
               "system S { part c: C  solver { step: 10ms } }"));
    return simulation.runTo("3s").finalValues();
  };
  const auto untouched = finalsWith("");
  EXPECT_NE(untouched.at("c.flips"), "0");
  EXPECT_EQ(finalsWith("log \"{x}\""), untouched);
  EXPECT_EQ(finalsWith("let before = k; k = 5; log \"{x}\"; k = before"), untouched);
}

TEST(Solver, TryingAConditionAheadOfTimeDrawsNoRandomNumber) {
  const auto drawAt = [](std::string_view step) {
    Simulation simulation(
        concat("component C { quantity x: float64  var drawn: float64  equations { der(x) = 1 }\n"
               "  states { state A  state B  A -> B when [x + 0 * rand() > 0.5] do ```arche drawn = rand() ``` } }\n"
               "system S { part c: C  solver { step: ",
               step, " } }"));
    return simulation.runTo("1s").number("c.drawn");
  };
  EXPECT_GT(drawAt("1ms"), 0);
  EXPECT_EQ(drawAt("1ms"), drawAt("300ms"));
}

// Each node of a chain of resistors leaks through an inductor, so every rate depends on every state.
TEST(Solver, ALongChainStaysSparse) {
  const auto build = [](int nodes) {
    return compile(concat("import std.electrical\nconst N = ", nodes, R"(
      system S {
        part supply: VoltageSource  part gnd: Ground  supply.n -- gnd.p  supply.p -- along[0].p
        part along[N]: Resistor { R: 1 }  part leak[N]: Resistor { R: 1e4 }  part shunt[N]: Inductor { L: 1e-6 }
        for i in 0..N { along[i].n -- leak[i].p  leak[i].n -- shunt[i].p  shunt[i].n -- gnd.p }
        for i in 1..N { along[i - 1].n -- along[i].p }
        solver { step: 1ms }
      })"));
  };
  const Program small = build(100);
  const Program large = build(1000);
  EXPECT_LT(large.network.islands[0].terms.size(), 13 * small.network.islands[0].terms.size());
  EXPECT_LT(large.network.islands[0].whole.entries.size(), 13 * small.network.islands[0].whole.entries.size());
  // Settled, it is a line whose voltage falls by acosh(1 + R / 2 R') a stage, from a source to an open end.
  const double decay = std::acosh(1 + 1 / 2e4);
  EXPECT_NEAR(Simulation(large).runTo("5ms").number("leak[99].v"), std::cosh(900.5 * decay) / std::cosh(1000.5 * decay),
              1e-7);
}

}  // namespace
}  // namespace arche::test
