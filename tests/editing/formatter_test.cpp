#include "engine/language/formatter.h"

#include <gtest/gtest.h>

#include <random>

#include "engine/base/encoding.h"
#include "engine/program/stored_form.h"
#include "engine/syntax/layout.h"
#include "engine/syntax/lexer.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

std::string formatted(const std::string& text) {
  Sources sources;
  return edited(text, formatEdits(sources, sources.add("main.arche", text)));
}

TEST(Formatter, IndentsAndSpacesEveryKindOfBlock) {
  EXPECT_EQ(formatted(R"(

import   std . thermal
const A:list< int8,4 >=[ 1,-2 ,( 3+4 )*- 5 ]
message  M{a:int8[ 2 ]{range:0 .. 4 unit:"m"},b:bool}  message E{ }



component C"Title"extends B{

        // About x.
var x:float64=if A [0]>1 then(1)else -f (2)    // lined up
   in rx [2]:data receives M ,
E{handler M->f latency:1ms}
fn f ( a:int8,b:M )->int8{wcet:1ms}```arche
   return a+1   // as written
      ```
states{
state On{on-enter```arche x=1```}
*->On on M[ a[0]>1 ]do```py pass```
/* The end. */

}
equations{
der(x)=-x
 +1
-x=y
}
a.p--b.n
}
deployment D for S{ bus can-0{bitrate:500k parts:[a,b]} fmu f {  anything,at all } }
test-plan TP-1{
case TC-1{ at(1s+2s)expect never :a.x>1 ;set a.x=[1,2]
}})"),
            R"(import std.thermal
const A: list<int8, 4> = [1, -2, (3 + 4) * -5]
message M { a: int8[2] { range: 0..4  unit: "m" }, b: bool }  message E {}

component C "Title" extends B {
  // About x.
  var x: float64 = if A[0] > 1 then (1) else -f(2)    // lined up
  in rx[2]: data receives M,
    E { handler M -> f  latency: 1ms }
  fn f(a: int8, b: M) -> int8 { wcet: 1ms } ```arche
   return a+1   // as written
      ```
  states {
    state On { on-enter ```arche x=1``` }
    * -> On on M [ a[0]>1 ] do ```py pass```
    /* The end. */
  }
  equations {
    der(x) = -x
      + 1
    -x = y
  }
  a.p -- b.n
}
deployment D for S { bus can-0 { bitrate: 500k  parts: [a, b] }  fmu f {  anything,at all } }
test-plan TP-1 {
  case TC-1 { at (1s + 2s) expect never: a.x>1; set a.x = [1,2]
  } }
)");
}

TEST(Formatter, LeavesWhatHasAnErrorAsItIs) {
  EXPECT_EQ(formatted("const A=1\ncomponent C {\nvar  x\n      var y:bool }\nconst B=2"),
            "const A = 1\ncomponent C {\nvar  x\n      var y:bool }\nconst B = 2\n");
  EXPECT_EQ(formatted("test-plan  P {\ncase C { at  oops }\n}"), "test-plan P {\ncase C { at  oops }\n}\n");
  EXPECT_EQ(formatted(" \n"), "");
}

// What the parser goes by: each token or foreign text, whether it starts a line, and whether it starts an item.
Lines readingOf(const std::string& text) {
  Sources sources;
  const Layout layout = layoutOf(sources, sources.add("main.arche", text));
  Lines reading;
  for (Token token = readToken(sources, sources.whole(0), 0); token.kind != TokenKind::End;) {
    Span span = token.span;
    for (const auto* spans : {&layout.words, &layout.foreign})
      span.end = spans->contains(span.begin) ? spans->at(span.begin) : span.end;
    reading.push_back(std::string(token.startsLine && !reading.empty() ? "\n" : "") +
                      (layout.items.contains(span.begin) ? "* " : "") + std::string(sources.text(span)));
    token = readToken(sources, sources.whole(0), span.end);
  }
  return reading;
}

TEST(Formatter, ReadsTheSameAndChangesNothingTheSecondTime) {
  std::mt19937 random(1);
  for (const char* folder : {"examples", "tests", "engine/std"}) {
    for (const std::string& path : modelsUnder(folder)) {
      const std::string text = decodeText(readFile(projectPath(path))).text;
      // With a piece cut out, most have an error, as while one is typed.
      const std::string cut = decodeText(std::string(text).erase(random() % (text.size() + 1), random() % 8)).text;
      for (const std::string& each : {text, cut}) {
        const std::string once = formatted(each);
        ASSERT_EQ(formatted(once), once) << path;
        ASSERT_EQ(readingOf(once), readingOf(each)) << path;
      }
    }
  }
}

// All that a run is made from, but for where things stand in the text. Nothing when the model is refused.
std::string programOf(const std::string& path, bool isFormatted) {
  const Model model(path, [&](const std::string& wanted) {
    SourceFile file = readSourceFile(wanted);
    if (isFormatted && wanted.ends_with(".arche") && !decodeText(file.bytes).firstFault)
      file.bytes = formatted(decodeText(file.bytes).text);
    return file;
  });
  Selection selection;
  std::optional<Program> program = instantiateOnPlatformIfSound(model, selection).takeProgram();
  if (!program) return "";
  for (Place& place : program->places) place = {};
  return writeProgram(*program);
}

TEST(Formatter, LeavesEveryTestModelTheSameProgram) {
  std::size_t changed = 0;
  for (const char* folder : {"examples", "tests"}) {
    for (const std::string& name : modelsUnder(folder)) {
      const std::string path = projectPath(name);
      const std::string text = decodeText(readFile(path)).text;
      // One that imports no file and is formatted already has nothing to show.
      if (formatted(text) == text && text.find("import \"") == std::string::npos) continue;
      ++changed;
      EXPECT_TRUE(programOf(path, true) == programOf(path, false)) << name;
    }
  }
  EXPECT_GT(changed, 50U);
}

TEST(Formatter, WritesBackInTheFilesOwnEncoding) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"a\r\n\u00b5\r\n"s, "\xEF\xBB\xBFx\n"s, "a\rb\r"s, "\xFF\xFEx\0\r\0\n\0\xB5\0"s,
                                   "\xFE\xFF\0x\0\n\xD8\x3D\xDE\x00"s})
    EXPECT_EQ(encodeLike(bytes, decodeText(bytes).text), bytes);
}

}  // namespace
}  // namespace arche::test
