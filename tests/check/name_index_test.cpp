// The index from uses to declarations. A model here marks a declaration as `name@tag` and each use as `name#tag`.
#include <gtest/gtest.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "tests/check/marked_model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

TEST(NameIndex, FindsTypesConstantsAndEnumValues) {
  expectIndexed(R"(
const N@n = 2
const M = N#n + 1
enum Mode@mode { Idle@idle, Busy@busy }
const START: Mode#mode = Busy#busy
record Pose@pose { x@x: float64, modes@modes: Mode#mode[N#n] }
const HOME@home = Pose#pose { x#x: 1, modes#modes: [Mode#mode.Idle#idle, "Busy#busy"] }
const X = HOME#home.x#x
)");
}

TEST(NameIndex, FindsMembersAndLocalsInActions) {
  expectIndexed(R"(
message Ping@ping { n@n: int32 }
component A {
  param gain@gain: int32 = 2
  var total@total: int32 = gain#gain
  out tx@tx: data sends Ping#ping
  in rx: data receives Ping#ping { handler Ping#ping -> add#add  on-receive ```arche total#total = n#n + msg.n#n ``` }
  fn add@add(n@arg: int32) ```arche
    let sum@outer = self.total#total + n#arg
    for i@i in 0..sum#outer {
      let sum@inner = sum#outer + i#i
      log "{sum#inner}"
    }
    send tx#tx Ping#ping { n#n: sum#outer }
    add#add(1)
  ```
}
)");
}

TEST(NameIndex, FindsTablesAndTopLevelFunctions) {
  expectIndexed(R"(
const TOP@top = 2
table CURVE@curve { x: [0, TOP#top]  y: [0, 1] }
fn twice@twice(x@x: float64) -> float64 ```arche return 2 * CURVE#curve(x#x) ```
component A {
  param p = CURVE#curve(1)
  fn f() ```arche let y = twice#twice(1) ```
  fn g() ```python y = twice#twice(x#x=CURVE#curve(1)) ```
}
system S { part a: A { p: CURVE#curve(0) } }
)");
}

TEST(NameIndex, TakesARedeclarationForAUseOfTheBase) {
  expectIndexed(R"(
component Base@base {
  param gain@gain = 1
  fn f@f() ```arche let x = gain#gain ```
}
component Derived extends Base#base {
  param gain#gain = 2
  fn f#f() ```arche let x = gain#gain ```
  fn main() ```arche f#f() ```
}
system S { part d: Derived { gain#gain: 3 } }
)");
}

TEST(NameIndex, FindsTheCountersOfEquations) {
  const MarkedModel marked(R"(
const N@n = 3
component A {
  quantity T: float64[N#n][N#n]
  equations {
    for i@i in 0..N#n {
      for j@j in 0..i#i { T[i#i][j#j] = j#j * sum(T[k#k][i#i] * k#k for k@k in j#j..N#n) }
    }
  }
  initial equations { for i@first in 0..N#n { T[i#first][0] = i#first } }
}
)");
  expectIndexed(compileFiles({{"main.arche", marked.text}}), marked);
}

TEST(NameIndex, FindsNamesInPython) {
  expectIndexed(R"(
const LIMIT@limit = 3
enum Mode@mode { Idle@idle, Busy@busy }
message Ping@ping { n@n: int32 }
component A {
  var mode@var: Mode
  out tx@tx: data sends Ping
  fn twice@twice(x@x: int32) -> int32 ```python
    return 2 * x#x
  ```
  fn main() ```python
    total@total = 0
    for i@i in range(LIMIT#limit):
        total#total += self.twice#twice(x#x=i#i)
    self.mode#var = Mode#mode.Busy#busy
    self.mode#var = "Idle#idle"
    ping@local = Ping#ping(n#n=total#total)
    send(self.tx#tx, ping#local)
    await goto("Off#off")
  ```
  states { state On  state Off@off }
}
)");
}

TEST(NameIndex, TellsStatesOfOneNameApart) {
  expectIndexed(R"(
message Go@go { hard@hard: bool }
component A {
  var n@n: int32
  in rx: data receives Go#go
  states {
    initial Right#right
    state Left@left { state Idle@a  state Run@run  Idle#a -> Run#run on Go#go [hard#hard and n#n > 0] }
    state Right@right { state Idle@b { on-enter ```arche goto Left#left.Idle#a ``` } }
    Left#left.Idle#a -> Right#right . Idle#b on "Go#go"
    Run#run -> Right#right on "after ms(n#n) + 1ms"
  }
}
)");
}

TEST(NameIndex, FindsNamesInWiringThatNoSystemUses) {
  expectIndexed(R"(
const N@n = 2
const LAG@lag = 1ms
enum Mode { Idle, Busy@busy }
message Ping { x@x: float64 }
sensor Node@node {
  param mode@mode: Mode
  param id@id: int32
  in rx@rx: data receives Ping
  out tx@tx: data sends Ping { noise: { x#x: 0.1 * id#id }  latency: LAG#lag }
  fn tick@tick() ```arche ```
}
component Ring {
  param count@count: int32 = 3
  part nodes@nodes[count#count]: Node#node { id#id: index + N#n, mode#mode: Busy#busy }
  port first@first = nodes#nodes[N#n].rx#rx
  for i@i in 1..count#count { nodes#nodes[i#i - 1].tx#tx -> nodes#nodes[i#i].rx#rx { latency: LAG#lag } }
}
system S@s {
  part a@a: Node#node
  keyframe busy { a#a.mode#mode = Busy#busy }
}
deployment D for S#s { thread t { period: LAG#lag  step: a#a.tick#tick } }
simulation { duration: 10 * LAG#lag }
)");
}

TEST(NameIndex, FindsNamesInEquations) {
  expectIndexed(R"(
connector Pin@pin { potential v@v  flow i@i }
component R@r {
  param k@k: float64 = 1
  var seen: float64
  port p@p: Pin#pin
  equations { p#p.v#v = k#k * p#p.i#i }
  fn look() ```arche seen = p#p.v#v ```
}
component Pair {
  part a@a: R#r
  part b@b: R#r
  out y@y: signal
  a#a.p#p -- b#b.p#p
  equations { y#y = a#a.p#p.v#v }
}
)");
}

TEST(NameIndex, ReachesImportedFilesAndLibraries) {
  const std::string text =
      "import \"other.arche\"\nimport std.electrical\nsystem S { part a: Far  part r: electrical.Resistor }";
  const Model model = compileFiles({{"main.arche", text}, {"other.arche", "component Far {}"}});
  const auto fileOf = [&](std::string_view name) {
    const auto found = model.checked().names.declarationsAt(0, static_cast<Index>(text.find(name)));
    return found.size() == 1 ? model.sources().name(found[0].span.file) : "";
  };
  EXPECT_EQ(fileOf("Far"), "other.arche");
  EXPECT_EQ(fileOf("Resistor"), "std.electrical");
  EXPECT_EQ(fileOf("part"), "");
}

TEST(NameIndex, GivesEveryFieldThatABareNameMayBe) {
  const std::string text = R"(message A { n: int32 } message B { n: int32 }
component C { var x: int32  in rx: data receives A, B { on-receive ```arche x = n ``` } })";
  const Model model = compileFiles({{"main.arche", text}});
  const auto found = model.checked().names.declarationsAt(0, static_cast<Index>(text.rfind("n ```")));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].kind, NameKind::Field);
  EXPECT_EQ(found[0].span.begin, text.find("n:"));
  EXPECT_EQ(found[1].span.begin, text.rfind("n:"));
}

TEST(NameIndex, DoesNotTakeAConstantForTheRecordOfItsName) {
  expectIndexed("record P@type { x@x: int32 }\nconst P@value = P#type { x#x: 1 }\nconst X = P#value.x#x");
}

TEST(NameIndex, ListsTheDeclarationsOfAFileInOrder) {
  const Model model =
      compileFiles({{"main.arche", "component A { fn f(p: bool) ```arche let q = p ``` var v: bool }\nconst C = 1"}});
  std::vector<NameKind> kinds;
  for (const Declaration& declaration : model.checked().names.declarationsIn(0)) kinds.push_back(declaration.kind);
  using enum NameKind;
  EXPECT_EQ(kinds, (std::vector{Component, Function, Parameter, Local, Var, Constant}));
}

// A rename that missed a use, or took in a stranger, would break the model or change its Program.
TEST(NameIndex, RenamingEveryNameLeavesTheCodeAsItWas) {
  std::size_t renamed = 0;
  for (const std::string& path : modelsUnder("examples")) {
    const Model model(projectPath(path), readSourceFile);
    std::string text(model.sources().text(0));
    // These name things where the index does not look.
    const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    if (model.hasErrors() || has("```ts") || has("```typescript") || has("import \"") || has("file: \"")) continue;
    text.resize(std::min(text.find("\ntest-plan"), text.size()));

    std::set<Index> ends;
    for (const Declaration& declaration : model.checked().names.declarationsIn(0)) {
      if (model.sources().text(declaration.span) == "main") continue;
      ends.insert(declaration.span.end);
      for (const Span& use : model.checked().names.usesOf(declaration)) ends.insert(use.end);
    }
    for (const Index end : std::views::reverse(ends)) {
      if (end <= text.size()) text.insert(end, "_2");
    }
    EXPECT_EQ(diagnosticsOf(text), Lines()) << path;
    EXPECT_EQ(compileFiles({{"main.arche", text}}).components().code.size(), model.components().code.size()) << path;
    ++renamed;
  }
  EXPECT_GE(renamed, 5U);
}

}  // namespace
}  // namespace arche::test
