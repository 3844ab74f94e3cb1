#include "engine/replay/pauser.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "tests/support/model.h"

namespace arche {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kValues = R"(
  enum Mode { Idle, Run }
  message GO { n: int32 }
  component P {
    in rx: data receives GO { on-receive ```arche count = n ``` }
    var count: int32 = 3
    var wide: uint64 = 18446744073709551615
    var odd: int64 = 9007199254740993
    var narrow: float32 = 0.1
    var level: float64 = -2.5
    var ready: bool = true
    var mode: Mode = Run
    var label: string = "a b"
    var delay: duration = 20ms
    var gains: int32[2]
    states {
      state Up { state A  state B  A -> B on "after 1ms" do ```arche count += 1 ```  B -> A on "after 1ms" }
      state Down
      Up -> Down on GO [n == 0]
    }
  }
  system S { part p: P })";

// `y` is sin(100 t), which is above 0.9999 for 0.28 ms at a time.
constexpr const char* kWave = R"(
  component Wave { out y: signal  equations { y = sin(100 * time) } }
  system S { part w: Wave  solver { step: 100us } })";

ParsedCondition parsed(const Timeline& timeline, std::string_view text) {
  return parseCondition(timeline.program(), timeline.names(), text);
}

// Where a run pauses, when it is played in frames of this length and slices of this much work.
std::vector<Time> pausesOf(const Program& program, std::string_view text, Time end, Time frame, std::int64_t work) {
  Timeline timeline(program, {.end = end});
  Pauser pauser(timeline);
  pauser.add(parsed(timeline, text));
  std::vector<Time> times;
  while (!timeline.isFinished()) {
    const Time before = timeline.now();
    const bool pauses = pauser.play(before + frame, work).has_value();
    EXPECT_GE(timeline.now(), before);
    EXPECT_EQ(timeline.now(), timeline.reached());
    if (pauses) times.push_back(timeline.now());
  }
  return times;
}

TEST(ValueCondition, ComparesEachTypeExactly) {
  const Program program = test::compile(kValues);
  Timeline timeline(program, {.end = kSecond});
  const auto holds = [&](std::string_view text) { return parsed(timeline, text).condition.holds(timeline.run()); };
  for (const char* text : {"p.count==3",
                           "p.count > 2.5",
                           "3 <= p.count",
                           "4 > p.count",
                           "p.count >= 0b11",
                           "p.count > p.level",
                           "p.wide == 0xFFFF_FFFF_FFFF_FFFF",
                           "p.wide > 18446744073709551614",
                           "p.wide > -1",
                           "p.wide < 1.8446744073709552e19",
                           "p.odd > 9007199254740992.0",
                           "p.odd != 9007199254740992",
                           "p.narrow == 0.1",
                           "p.level<-2",
                           "p.level > -25e-1 or p.ready",
                           "p.ready == true",
                           "p.mode == Run",
                           "p.mode != Mode.Idle",
                           "p.label == \"a b\"",
                           "p.delay == 20 ms",
                           "p.delay > 0",
                           "p.gains[1] == 0",
                           "p.rx.n == 0",
                           "p.state == A",
                           "p.state == Up",
                           "p.state != \"Down\"",
                           "p.ready || p.count == 0 && p.count == 1",
                           "not (p.count == 0 or p.count == 1)"}) {
    EXPECT_TRUE(holds(text)) << text;
    EXPECT_FALSE(holds(concat("!(", text, ')'))) << text;
  }
}

TEST(ValueCondition, SaysWhatIsWrongAndHowToWriteIt) {
  const Program program = test::compile(kValues);
  const Timeline timeline(program, {.end = kSecond});
  const std::pair<std::string, const char*> cases[] = {
      {"", "ends where a value should come"},
      {"p.count", "a comparison"},
      {"p.count >", "ends where a value should come"},
      {"p.count = 3", "write `==`"},
      {"p.cuont > 3", "did you mean `count`?"},
      {"p.count + 1 > 3", "no arithmetic"},
      {"p.count -1 > 3", "no arithmetic"},
      {"abs(p.level) > 3", "calls no functions"},
      {"1 < p.count < 5", "`and`, `or` or the end"},
      {"p.count > 3 ms", "is not a number"},
      {"p.count > 1.2.3", "is not a number"},
      {"p.wide > 18446744073709551616", "does not fit 64 bits"},
      {"p.delay > 5", "has no unit"},
      {"p.mode == Runn", "did you mean `Run`?"},
      {"p.mode > Run", "has no order"},
      {"p.state == Dwon", "did you mean `Down`?"},
      {"p.ready == 1", "write true or false"},
      {"p.label == hello", "in double quotes"},
      {"p.label == \"hello", "no closing quote"},
      {"p.count == p.delay", "`p.delay` is a duration"},
      {"p.gains == 0", "holds several values"},
      {"1 < 2", "is not the name of a value"},
      {"(p.ready", "`)`"},
      {std::string(100'000, '('), "nests at most"},
  };
  for (const auto& [text, wanted] : cases) {
    const auto parse = [&, typed = text] { parsed(timeline, typed); };
    EXPECT_THAT(parse, testing::ThrowsMessage<Refusal>(HasSubstr(wanted))) << text.substr(0, 40);
  }
}

TEST(Pauser, AConditionPausesEachTimeItTurnsTrue) {
  const Program program = test::compile(kValues);
  constexpr Time kLength = 6 * kMillisecond;
  EXPECT_THAT(pausesOf(program, "p.state == A", kLength, kSecond, 100), ElementsAre(2'000'000, 4'000'000, 6'000'000));
  EXPECT_THAT(pausesOf(program, "p.count > 4", kLength, 70'001, 1), ElementsAre(3'000'000));
}

TEST(Pauser, AQuantityPausesAtItsCrossingWhateverTheFrames) {
  const Program program = test::compile(kWave);
  constexpr Time kLength = 100 * kMillisecond;
  const std::vector<Time> times = pausesOf(program, "w.y > 0.9999", kLength, kSecond, Run::kUnlimitedWork);
  ASSERT_EQ(times.size(), 2U);
  EXPECT_NEAR(static_cast<double>(times[0]), std::asin(0.9999) * 1e7, 1);
  EXPECT_NEAR(static_cast<double>(times[1]), (std::asin(0.9999) + 2 * std::numbers::pi) * 1e7, 1);
  for (const Time frame : {Time{7'001}, Time{333'333}, 16 * kMillisecond}) {
    for (const std::int64_t work : {1, 2000}) EXPECT_EQ(pausesOf(program, "w.y > 0.9999", kLength, frame, work), times);
  }
}

TEST(Pauser, AnInputMeetsWhatItCausesInItsInstant) {
  const Program program = test::compile(kValues);
  Timeline timeline(program, {.end = kSecond});
  Pauser pauser(timeline);
  pauser.add(parsed(timeline, "p.count == 7"));
  pauser.add(Breakpoint{Breakpoint::Kind::State, 1, findNamed(program.componentOf(1).machine.states, "Down")});
  const auto go = [&](int n) {
    return pauser.give(injectInput(program, timeline.names(), "p.rx", "GO", parseJson(concat("{\"n\":", n, '}'))));
  };
  EXPECT_EQ(go(6), std::nullopt);
  EXPECT_EQ(go(7), 0U);
  EXPECT_EQ(go(7), std::nullopt);
  EXPECT_EQ(go(0), 1U);
}

TEST(Pauser, AJumpBackMeetsTheConditionAgain) {
  const Program program = test::compile(kValues);
  Timeline timeline(program, {.end = kSecond});
  Pauser pauser(timeline);
  pauser.add(parsed(timeline, "p.count >= 5"));
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_EQ(pauser.play(kSecond, Run::kUnlimitedWork), 0U);
    EXPECT_EQ(timeline.now(), 3 * kMillisecond);
    EXPECT_EQ(pauser.play(kSecond / 2, Run::kUnlimitedWork), std::nullopt);
    timeline.seek(kMillisecond);
  }
}

}  // namespace
}  // namespace arche
