// Machine code does what the interpreter does: the same trace, state and work, wherever a run is paused.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "engine/base/limits.h"
#include "engine/run/executable.h"
#include "engine/vm/codegen/back_end.h"
#include "engine/vm/codegen/body_compiler.h"
#include "tests/run/model_runs.h"
#include "tests/support/twin_runs.h"

namespace arche::test {
namespace {

codegen::BodyCompiler::Tally tallyOf(const Run& run) { return run.executable()->interpreter.compiler().tally(); }

// An unoptimised build would take minutes over whole runs, and all their code is compiled early.
#ifdef NDEBUG
constexpr std::int64_t kMostEffort = Run::kUnlimitedWork;
#else
constexpr std::int64_t kMostEffort = 2'000;
#endif

void expectTheSameCompiled(const Program& program, const RunSpec& spec) {
  EXPECT_EQ(findDifferenceWhenCompiled(program, spec, kMostEffort), std::nullopt);
}

class Compiled : public testing::TestWithParam<std::string> {};

TEST_P(Compiled, RunsAsInterpreted) { forEachRunOf(GetParam(), expectTheSameCompiled); }

INSTANTIATE_TEST_SUITE_P(, Compiled, testing::ValuesIn(runnableModels()),
                         [](const testing::TestParamInfo<std::string>& each) { return testNameOf(each.param); });

class Compiling : public testing::Test {
 protected:
  void SetUp() override {
    if (codegen::backEndTraits().visitsUntilHot == kNone) GTEST_SKIP() << "this processor has no back end";
  }

  static constexpr const char* kModel = R"(
    component Plant {
      var u = 0.0
      var n = 0
      quantity x: float64 = 0
      quantity v: float64 = 0
      equations { der(x) = v; der(v) = u - 0.3 * v - x * x * x }
      fn main() ```arche loop { wait 1ms; n += 1; u = 1 - x } ```
    }
    system S { part plant: Plant })";
};

TEST_F(Compiling, WaitsUntilCodeIsHotAndThenTakesOverInMidRun) {
  Simulation usual(kModel);
  Simulation interpreted(withCompilation(usual.program(), Compilation::Never));
  usual.runTo("20ms");
  EXPECT_EQ(tallyOf(usual.run()).compiled, 0U);
  EXPECT_EQ(usual.run().executable()->compiledSteps.routineCount(), 0U);
  Simulation snapshot = usual;

  usual.runTo("5s");
  EXPECT_GT(tallyOf(usual.run()).compiled, 0U);
  EXPECT_EQ(tallyOf(usual.run()).refused, 0U);
  EXPECT_GT(usual.run().executable()->compiledSteps.routineCount(), 0U);
  EXPECT_EQ(usual.run().hash(), interpreted.runTo("5s").run().hash());
  // This was taken from the interpreter, and goes on in machine code from its first event.
  EXPECT_EQ(snapshot.runTo("5s").run().hash(), usual.run().hash());
}

// Each round takes six units in the inner loop and one in the outer, and the budget is no multiple of seven.
TEST_F(Compiling, CountsTheFuelOfALoopThatItWritesOut) {
  const char* const model = R"(
    component C { var turns = 0  fn main() ```arche loop { for i in 0..7 { turns += 1 } } ``` }
    system S { part c: C })";
  Simulation simulation(withCompilation(compile(model), Compilation::AtOnce));
  EXPECT_EQ(simulation.runTo("1ms").number("c.turns"), limits::kBodyFuel + 1);
}

TEST_F(Compiling, LeavesNoMemoryWritableAndExecutable) {
  Simulation simulation(withCompilation(compile(kModel), Compilation::AtOnce));
  simulation.runTo("5ms");
  ASSERT_GT(tallyOf(simulation.run()).compiled, 0U);
  std::ifstream maps("/proc/self/maps");
  if (!maps) GTEST_SKIP() << "this system does not list a process's memory";
  for (std::string line; std::getline(maps, line);) EXPECT_THAT(line, testing::Not(testing::HasSubstr(" rwx")));
}

}  // namespace
}  // namespace arche::test
