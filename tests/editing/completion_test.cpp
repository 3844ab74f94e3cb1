#include "engine/language/completion.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/language/descriptions.h"
#include "tests/editing/cursor.h"
#include "tools/host/shell.h"

namespace arche::test {
namespace {

constexpr std::string_view kDeclarations = R"(import std.electrical
import "can.arche" as can
const LIMIT = 3
enum Mode { Idle, Run }
record Pose { x: float64, y: float64 }
message MOVE { to: Pose, mode: Mode }
message STOP { hard: bool }
// Moves things.
component Arm {
  param reach: float64 = 1  // in metres
  var pose: Pose
  in rx: data receives MOVE
  out tx: data sends STOP
  fn home() ```arche pose.x = 0 ```
  states { state Parked  state Busy { state Lifting } }
}
)";

Completions completionsOf(const std::string& marked) {
  AtCursor at(std::string(kDeclarations) + marked, {{"can.arche", "message ACK { id: uint8 }"}});
  return completionsAt(at.resolver, 0, at.offset);
}

std::string inArm(const std::string& member) {
  return "component A {\n  var pose: Pose\n  in rx: data receives MOVE\n  out tx: data sends STOP\n  " + member +
         "\n}\n";
}
std::string inSystem(const std::string& member) {
  return "system S {\n  part arm[2]: Arm\n  part r: Resistor\n  " + member + "\n}\n";
}
std::string inCase(const std::string& line) {
  return inSystem("") + "test-plan P {\n  case C {\n    " + line + "\n  }\n}\n";
}

struct Offered {
  std::string marked;
  std::string first;  // the labels that the list starts with
  bool isAll = true;
};

TEST(Completion, OffersWhatMayStandThere) {
  const std::vector<Offered> cases{
      {"import std.§", "electrical hydraulic", false},
      {"component B extends Ar§", "Arm", false},
      {"message M { a: § }", "Mode Pose MOVE STOP M can.ACK", false},
      {"message M { a: int8 { § } }", "range resolution unit"},
      {"simulation { seed: 1  § }", "seed duration"},
      {inSystem("arm[0].§"), "rx tx"},
      {inSystem("arm[0].tx -> arm[1].r§"), "rx tx"},
      {inSystem("arm[0].tx -> §"), "arm r"},
      {inSystem("arm[0].tx -> arm[1].rx { loss: 0.1  §}"), "latency jitter loss duplicate ordered"},
      {inSystem("r.§"), "p n v i"},
      {inSystem("part c: Capacitor { § }"), "C", false},
      {inSystem("part c: Arm { reach: 2  po§ }"), "reach pose"},
      {inSystem("part c: Arm { pose: { § } }"), "x y"},
      {inSystem("part c: electrical.§"), "TwoPin FourPin Ground", false},
      {inSystem("keyframe K { arm[0].pose.§ }"), "x y"},
      {inSystem("") + "deployment D for S { thread t { step: arm[0].§ } }", "reach pose rx tx home"},
      {inSystem("") + "deployment D for S { bus b { kind: § } }", "can uart spi i2c ethernet"},
      {inArm("in more: data receives can.§"), "ACK"},
      {inArm("in more: data §"), "rx tx more sends receives", false},
      {inArm("in more: data receives MOVE { handler § }"), "MOVE", false},
      {inArm("in more: data receives MOVE { on-§ }"), "on-receive"},
      {inArm("in more: data receives STOP { on-receive ```arche if §"), "hard pose", false},
      {inArm("fn f() ```arche send § ```"), "rx tx"},
      {inArm("fn f() ```arche send tx § ```"), "STOP", false},
      {inArm("fn f() ```arche send tx MOVE { mode: Mode.Run, § } ```"), "to mode"},
      {inArm("fn f() ```arche send tx MOVE { mode: Mode.§ } ```"), "Idle Run"},
      {inArm("fn f(n: int8) ```arche\n let p = pose\n if n > 0 { let gone = 1 }\n §\n ```"), "p n pose", false},
      {inArm("fn f() ```arche\n let m = recv rx MOVE\n log \"{m.to.§}\"\n ```"), "x y"},
      {inArm("fn f() ```python\n    p = self.pose\n    self.pose.x = p.§\n  ```"), "x y"},
      {inArm("fn f() ```python send(self.tx, STOP(§)) ```"), "hard"},
      {inArm("fn f() ```ts send(self.§ ```"), "pose rx tx f"},
      {inArm("fn f() ```ts send(self.tx, MOVE({ to: { x: 1, § } })) ```"), "x y"},
      {inArm("fn f() ```§"), "arche python typescript"},
      {inArm("states { state On  state Off  On -> § }"), "On Off"},
      {inArm("states { state On  On -> On § }"), "on when do"},
      {inArm("states { state On  On -> On on § }"), "MOVE", false},
      {inArm("states { state On  On -> On on MOVE [to.§] }"), "x y"},
      {inArm("states { state On  On -> On on \"after §\" }"), "pose", false},
      {inArm("states { state On { on-enter ```ts await goto(\"§\") ``` } }"), "On"},
      {inArm("port p: Pin\n  equations { p.§ }"), "v i"},
      {inCase("§"), "at within from", false},
      {inCase("at 1s expect arm[1].pose.§"), "x y"},
      {inCase("at 1s expect arm[1].state == \"§\""), "Parked Busy Lifting"},
      {inCase("at 1s expect all(a.pose.§ for a in arm)"), "x y"},
      {inCase("at 1s do send(arm[0].rx, MOVE(§"), "to mode"},
      {inArm("// pose.§"), ""},
      {inArm("fn f() ```arche log \"the pose §\" ```"), ""},
      {inArm("var §"), ""},
  };
  for (const auto& [marked, first, isAll] : cases) {
    Lines labels;
    for (const Completion& each : completionsOf(marked).list) labels.push_back(each.label);
    const Lines expected = shellWords(first);
    if (!isAll && labels.size() > expected.size()) labels.resize(expected.size());
    EXPECT_EQ(labels, expected) << marked;
  }
}

TEST(Completion, APartOfALibraryComesWithItsImport) {
  AtCursor at("// A wall.\n\n// The house.\nsystem S { part wall: Cond§ }");
  const Completions found = completionsAt(at.resolver, 0, at.offset);
  EXPECT_EQ(at.model.sources().text(found.typed), "Cond");
  const auto conductor = std::ranges::find(found.list, "Conductor", &Completion::label);
  ASSERT_NE(conductor, found.list.end());
  ASSERT_TRUE(conductor->import);
  EXPECT_THAT(edited(at.model.sources().text(0), {&*conductor->import, 1}),
              testing::StartsWith("// A wall.\n\nimport std.thermal\n\n// The house.\nsystem"));
}

std::string hoverOf(const std::string& marked) {
  AtCursor at(std::string(kDeclarations) + marked, {{"can.arche", ""}});
  std::string text;
  for (const Symbol* symbol : at.resolver.meaningsOf(0, at.resolver.wordsOf(0).nameAt(at.offset)))
    text += summaryOf(at.resolver, *symbol) + " | " + documentationOf(at.resolver, *symbol);
  return text;
}

TEST(Hover, GivesTheDeclarationItsTypeAndItsComment) {
  EXPECT_EQ(hoverOf("const MORE = LIM§IT"), "const LIMIT: int64 = 3 | ");
  EXPECT_EQ(hoverOf(inSystem("part c: Arm { re§ach: 2 }")), "param reach: float64 = 1 | in metres");
  EXPECT_EQ(hoverOf(inSystem("part c: §Arm")),
            "component Arm {\n  param reach: float64 = 1\n  in rx: data receives MOVE\n  out tx: data sends STOP\n} | "
            "Moves things.");
  EXPECT_EQ(hoverOf(inArm("fn f() ```ts send(self.tx, ST§OP({})) ```")), "message STOP {\n  hard: bool\n} | ");
  EXPECT_EQ(hoverOf(inArm("fn f(q: list<int8, 4>, n: int8) ```arche log \"{len(q§)}\" ```")), "q: list<int8, 4> | ");
  EXPECT_EQ(hoverOf(inArm("fn f() ```arche let half = pose.x / 2; pose.y = half§ ```")), "half: float64 | ");
  EXPECT_EQ(hoverOf(inArm("fn f() ```python\n    n = 0\n    n += 0.5\n    print(n§)\n  ```")), "n: int64 | float64 | ");
  EXPECT_EQ(hoverOf(inArm("fn f() ```arche lo§g \"x\" ```")), "");
}

}  // namespace
}  // namespace arche::test
