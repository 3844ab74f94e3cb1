// Cases share a Program wherever their set-ups allow it, and a case that shares one behaves as it does alone.
#include <gmock/gmock.h>

#include <set>

#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/experiments/case_runner.h"
#include "engine/drive/plant/bindings_json.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

constexpr std::string_view kSetUps = R"(
message N { n: float64 }
record Label { size: int32  texts: string[2] }
component Counter {
  param by: int32 = 1
  param delay: duration = 1ms
  var twice: int32 = 2 * by
  var n: int32
  var label: Label
  var made: string
  var matches: bool
  out tx: data sends N { latency: delay }
  fn main() ```python
    self.made = f"t{self.by}"
    self.matches = self.made == self.label.texts[1]
    while True:
        self.n += self.by
        send(self.tx, N(n=1))
        await wait(ms(1))
  ```
}
actuator Pump {
  param strength: float64 = 1
  in cmd: data receives N { gain: strength }
}
component Tank {
  param rate: float64 = 1
  quantity level: float64
  equations { der(level) = rate }
}
system S {
  param spares: int32 = 1
  part c: Counter
  part spare[spares]: Counter
  part pump: Pump
  part tank: Tank
  c.tx -> pump.cmd
  keyframe warm { c.n = 50 }
  plant "rig.xml" { pump.cmd.n -> "valve" }
}
test-plan SHARED {
  case PARAM { set c.by = 3; at 1ms expect c.n == 6 and c.twice == 6 }
  case PLAIN { at 1ms expect c.n == 2 and c.twice == 2 and not c.matches }
  case KEYFRAME { keyframe warm; at 1ms expect c.n == 52 }
  case STRING { set c.label.texts[1] = "t1"; at 0s expect c.matches and c.label.texts[1] == "t1" }
  case OTHER-STRING { set c.label.texts[1] = "u"; at 0s expect not c.matches and c.label.texts[1] == "u" }
  case GAIN { set pump.strength = 7; at 2ms expect pump.cmd.n.output == 7 }
}
test-plan APART {
  case PARTS { set spares = 3; at 1ms expect spare[2].n == 2 }
  case LATENCY { set c.delay = 5ms; at 4ms expect count(pump.cmd) == 0 }
  case EQUATION { set tank.rate = 2; at 1s expect abs(tank.level - 2) < 1e-9 }
}
test-plan AGAIN {
  case LATENCY { set c.by = 4; set c.delay = 5ms; at 4ms expect count(pump.cmd) == 0 and c.n == 20 }
}
)";

class SharedCases : public testing::Test {
 protected:
  // An empty name stands for any.
  [[nodiscard]] std::vector<TestCase> casesOf(std::string_view plan, std::string_view id = "") const {
    std::vector<const CheckedCase*> chosen;
    for (const CheckedCase& each : built.cases) {
      if ((plan.empty() || each.plan == plan) && (id.empty() || each.id() == id)) chosen.push_back(&each);
    }
    return compileCases(model, chosen, {}, PlantIs::Present);
  }

  static std::size_t programsAmong(const std::vector<TestCase>& cases) {
    std::set<const Program*> programs;
    for (const TestCase& each : cases) programs.insert(each.program.get());
    return programs.size();
  }

  Model model = compileFiles({{"main.arche", std::string(kSetUps)}});
  BuiltSystem built = buildWholeModel(model, {});
};

TEST_F(SharedCases, FirstValuesNeedNoProgramOfTheirOwn) {
  const std::vector<TestCase> cases = casesOf("SHARED");
  ASSERT_EQ(cases.size(), 6U);
  EXPECT_EQ(programsAmong(cases), 1U);
  // `by`, and `twice`, which follows from it.
  EXPECT_EQ(cases[1].startChanges.size(), 2U);
}

TEST_F(SharedCases, EachStructureHasOneProgram) {
  EXPECT_EQ(programsAmong(casesOf("APART")), 3U);
  EXPECT_EQ(programsAmong(casesOf("")), 4U);
}

TEST_F(SharedCases, EachPassesAmongTheOthers) {
  const std::vector<TestCase> cases = casesOf("");
  ASSERT_EQ(cases.size(), 10U);
  const CaseRunner runner(cases);
  for (const TestCase& each : cases) {
    const CaseResult result = runner.run(each, 1, [] { return true; });
    EXPECT_EQ(result.reason(), "") << each.id;
    EXPECT_EQ(result.checks.size(), 1U) << each.id;
  }
}

TEST_F(SharedCases, APlantIsToldTheCasesOwnValues) {
  const auto told = [](const TestCase& each) {
    return bindingsJson(*each.program, *each.plant, "", each.startChanges);
  };
  const std::string shared = told(casesOf("SHARED").at(5));
  EXPECT_THAT(shared, testing::HasSubstr(R"("gain":7,)"));
  EXPECT_EQ(shared, told(casesOf("SHARED", "GAIN").at(0)));
}

}  // namespace
}  // namespace arche::test
