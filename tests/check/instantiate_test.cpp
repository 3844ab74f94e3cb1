// Instantiating a model is a pure function: no call leaves a mark on the model, or on any other call.
#include <gtest/gtest.h>

#include <thread>

#include "engine/compile/code/bodies.h"
#include "engine/program/stored_form.h"
#include "engine/syntax/parser.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

// Each system and each setting adds something of its own to the Program: strings, places, constants, a network.
Model severalSystems() {
  return compileFiles({{"main.arche", R"(
import std.electrical
message Ping { n: int32 }
component Node {
  param name: string = "node"
  param small: int8 = 1
  out tx: data sends Ping
  in rx: data receives Ping
  fn tick() ```arche log name; send tx Ping { n: small } ```
}
system Pair {
  part a: Node { name: "left" }
  part b: Node { name: "right" }
  a.tx -> b.rx { jitter: 1ms }
  keyframe other { a.name = "other" }
}
deployment D for Pair { thread t { period: 1ms  step: a.tick  priority: 1 } }
system Circuit {
  part v: VoltageSource
  part r: Resistor
  part c: Capacitor
  part g: Ground
  v.p -- r.p  r.n -- c.p  c.n -- g.p  v.n -- g.p
}
system Wrong { part a: Node { small: 1000 }  a.tx -> a.missing }
)"}});
}

std::vector<Selection> selections() {
  return {{"Pair"},
          {"Circuit"},
          {"Wrong"},
          {"Pair", "other"},
          {"Pair", "", {"b.name=set"}},
          {"Pair", "", {"b.nothing=1"}},
          {"Circuit", "", {"r.R=5"}}};
}

std::string outcomeOf(const Model& model, const Selection& selection) {
  const Instance instance = instantiate(model, selection);
  std::string text = instance.hasErrors() ? "" : writeProgram(instance.program());
  for (const Diagnostic& diagnostic : instance.diagnostics()) text += renderDiagnostic(instance.sources(), diagnostic);
  return text;
}

// Each from a model of its own, which nothing else has touched.
Lines outcomesAlone() {
  Lines outcomes;
  for (const Selection& selection : selections()) outcomes.push_back(outcomeOf(severalSystems(), selection));
  return outcomes;
}

TEST(Instantiate, GivesTheSameWhateverCameBefore) {
  const Lines expected = outcomesAlone();
  EXPECT_EQ(std::set(expected.begin(), expected.end()).size(), expected.size());
  const Model model = severalSystems();
  const std::vector<Selection> all = selections();
  for (std::size_t i = 0; i < all.size(); ++i) EXPECT_EQ(outcomeOf(model, all[i]), expected[i]) << i;
  for (std::size_t i = all.size(); i-- > 0;) EXPECT_EQ(outcomeOf(model, all[i]), expected[i]) << i;
}

TEST(Instantiate, LeavesTheModelAsItWas) {
  const Model model = severalSystems();
  const std::string before = writeProgram(model.components());
  const Index files = model.sources().count();
  for (const Selection& selection : selections()) instantiate(model, selection);
  EXPECT_TRUE(checkSystems(model).hasErrors());
  EXPECT_EQ(writeProgram(model.components()), before);
  EXPECT_EQ(model.sources().count(), files);
  EXPECT_TRUE(model.diagnostics().empty());
}

TEST(Instantiate, KeepsOneSystemsErrorsFromAnother) {
  const Model model = severalSystems();
  EXPECT_FALSE(instantiate(model, {"Wrong"}).takeProgram());
  EXPECT_TRUE(instantiate(model, {"Pair"}).takeProgram());
}

TEST(Instantiate, GivesTheSameOnSeveralThreadsAtOnce) {
  const Lines expected = outcomesAlone();
  const Model model = severalSystems();
  std::vector<Lines> found(3);
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (Lines& outcomes : found) {
    threads.emplace_back([&model, &outcomes] {
      for (const Selection& selection : selections()) outcomes.push_back(outcomeOf(model, selection));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Lines& outcomes : found) EXPECT_EQ(outcomes, expected);
}

TEST(Instantiate, GivesEveryExampleTwiceAlike) {
  for (const std::string& path : modelsUnder("examples")) {
    const Model model(projectPath(path), readSourceFile);
    const std::string first = outcomeOf(model, {});
    EXPECT_EQ(outcomeOf(model, {}), first) << path;
  }
}

TEST(Instantiate, CompilesMoreCodeAfterTheModelIsGone) {
  Instance instance = instantiate(severalSystems(), {"Pair"});
  Unit& unit = instance.unit();
  const Span text = unit.sources.whole(unit.sources.add("more", "Ping { n: small }.n + 1"));
  ComponentInfo& node = unit.components[instance.program().parts[1].component];
  const Index function = declareFunction(unit, "more", kInt64);
  compileResult(unit, node, {function}, parseExpression(unit.sources, unit.diagnostics, text));
  EXPECT_FALSE(instance.hasErrors());
  EXPECT_GT(instance.program().functions[function].end, instance.program().functions[function].entry);
}

TEST(Diagnostics, MergingTakesOnlyWhatIsNew) {
  Diagnostics first;
  first.error({0, 1, 2}, "shared");
  first.error({}, "nowhere");
  Diagnostics second = first;
  second.warning({0, 5, 6}, "new");
  first.merge(second);
  EXPECT_EQ(first.sorted().size(), 3U);
}

}  // namespace
}  // namespace arche::test
