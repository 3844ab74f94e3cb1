#include "engine/language/fixes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "engine/compile/whole_model.h"
#include "tests/editing/cursor.h"

namespace arche::test {
namespace {

constexpr std::string_view kSound = R"(import std.thermal

enum Mode { Idle, Run }
message GO { speed: float64 }
message HALT {}

component Motor {
  param limit: float64 = 2
  var mode: Mode = Mode.Run
  var speed: float64
  in rx: data receives GO, HALT
  out tx: data sends GO
  fn step() ```arche
    let next = speed + 1
    if next == limit { log "fast" } else if next < 0 { speed = 0 }
    send tx GO { speed: next }
  ```
  fn rest() ```python self.speed = 0 ```
  states {
    state Off
    state On {
      on-enter ```arche speed = 1 ```
    }
    final state Done
    Off -> On on GO  // starts
    On -> Done on "after 5ms"
  }
}

system Plant {
  part a: Motor { limit: 3 }
  part b: Motor
  part wall: HeatCapacitor
  a.tx -> b.rx { latency: 5ms }
}

test-plan P {
  case C { at 1s expect a.speed == 0 and b.state == "Off" }
}
)";

std::vector<Diagnostic> errorsOf(const Model& model) {
  std::vector<Diagnostic> found = checkWholeModel(model).diagnostics();
  std::erase_if(found, [](const Diagnostic& each) { return each.severity != Severity::Error; });
  return found;
}

// Each slip is made in the sound model, and a fix of the first error must take it back exactly.
TEST(Fixes, TakeEachSlipBack) {
  ASSERT_THAT(diagnosticsOf(std::string(kSound)), testing::IsEmpty());
  const std::vector<std::pair<std::string, std::string>> slips{
      {"import std.thermal\n\n", ""},
      {"std.thermal", "std.termal"},
      {"component Motor", "compnent Motor"},
      {"limit: float64", "limit: double"},
      {"limit: float64", "limit float64"},
      {"limit: 3", "limit = 3"},
      {"limit: 3", "limt: 3"},
      {"= Mode.Run", "= Mode.Rn"},
      {"receives GO", "recieves GO"},
      {"let next", "var next"},
      {"= speed + 1", "= sped + 1"},
      {"else if next", "\n elif next"},
      {"log \"fast\"", "log \u201cfast\u201d"},
      {"log \"fast\"", "log 'fast'"},
      {"send tx", "sedn tx"},
      {"send tx", "send port"},
      {"{ speed: next }", "{ sped: next }"},
      {"next }\n  ```\n", "next }\n"},
      {"```python", "```pyhton"},
      {"self.speed = 0", "self.sped = 0"},
      {"speed = 1 ```", "speed = 1"},
      {"on-enter", "on-entr"},
      {"```\n    }\n", "```\n"},
      {"\"after 5ms\"\n  }\n}\n", "\"after 5ms\"\n  }\n"},
      {"final state Done", "final Done"},
      {"    state Off\n", ""},
      {"Off -> On", "Off \u2192 On"},
      {"Off -> On", "Off -> Onn"},
      {"// starts", "# starts"},
      {"on \"after 5ms\"", "after 5ms"},
      {"on \"after 5ms\"", "on after 5ms"},
      {"\"after 5ms\"", "\"after 5\""},
      {"\"after 5ms\"", "\"after 5ms"},
      {"b: Motor", "b: Motr"},
      {"b: Motor", "b: Motor\u200b"},
      {"limit: 3 }", "limit: 3"},
      {"a.tx -> b.rx", "a.tx b.rx"},
      {"b.rx", "b.rxx"},
      {"latency: 5ms", "latncy: 5ms"},
      {"latency: 5ms", "latency: 5 ms"},
      {"latency: 5ms", "latency: 5"},
      {"a.speed ==", "a.sped =="},
      {"== \"Off\"", "== \"Offf\""},
  };
  for (const auto& [right, wrong] : slips) {
    std::string text(kSound);
    text.replace(text.find(right), right.size(), wrong);
    AtCursor at(text);
    const std::vector<Diagnostic> errors = errorsOf(at.model);
    ASSERT_FALSE(errors.empty()) << wrong;
    // A line that is added may land elsewhere than the sound model has it.
    const bool addsLine = wrong.empty() || wrong.starts_with('\n');
    bool isMended = false;
    std::string offered;
    for (const Fix& fix : fixesFor(at.resolver, errors[0])) {
      const std::string fixed = edited(text, fix.edits);
      isMended = isMended || fixed == kSound || (addsLine && diagnosticsOf(fixed).empty());
      append(offered, fix.title, '\n');
    }
    EXPECT_TRUE(isMended) << right << " as " << wrong << ": " << errors[0].message << '\n' << offered;
  }
}

TEST(Fixes, MendNamesThatLackSomething) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"enum Mode { Run }  component A { fn f() ```arche let m = Run ``` }", "Change to `Mode.Run`"},
      {"component A { out tx: data sends PING }", "Add `message PING {}`"},
      {"component A { port p: HeatPort }", "Import std.thermal"},
      {"message M { n: int8 }  component A { in rx: data receives M { handler M -> f }  fn f() ```arche log \"{n}\" "
       "``` }",
       "Change to `msg.n`"},
      {"const A = (1 + 2\nconst B = 1", "Add the `)`"},
      {"const A = 1 /* one", "Close the comment"},
  };
  for (const auto& [text, title] : cases) {
    AtCursor at(text);
    const std::vector<Fix> fixes = fixesFor(at.resolver, errorsOf(at.model).at(0));
    ASSERT_FALSE(fixes.empty()) << text << ": " << errorsOf(at.model)[0].message;
    EXPECT_EQ(fixes[0].title, title);
    EXPECT_THAT(errorsOf(AtCursor(edited(text, fixes[0].edits) + "\nsystem S {}").model), testing::IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace arche::test
