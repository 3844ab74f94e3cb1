// A model with a syntax error is still checked and indexed, and the error brings no others with it.
#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "tests/check/marked_model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

Lines linesOf(const Model& model, const std::vector<Diagnostic>& diagnostics) {
  Lines lines;
  for (const Diagnostic& next : diagnostics) {
    const Place place = model.sources().place(next.span.file, next.span.begin);
    lines.push_back(concat(model.sources().name(place.file), ':', place.line, ": ",
                           next.message.substr(0, next.message.find(';'))));
  }
  return lines;
}

void expectRecovery(std::string_view text, const Lines& errors, const Lines& further, Files others = {}) {
  const MarkedModel marked(text);
  others["main.arche"] = marked.text;
  const Model model = compileFiles(others);
  EXPECT_EQ(linesOf(model, model.diagnostics()), errors);
  EXPECT_EQ(linesOf(model, model.checked().furtherDiagnostics), further);
  EXPECT_EQ(linesOf(model, instantiate(model).diagnostics()), errors);
  expectIndexed(model, marked);
}

TEST(Recovery, ABrokenMemberCostsOnlyItself) {
  expectRecovery(R"(component A@a {
  var speed int32
  var n@n: int32
  fn main() ```arche
    speed = 1
    n#n = 2
  ```
}
component B { var x: Missing }
system S { part a: A#a })",
                 {"main.arche:2: expected `:` and a type, but found `int32`"},
                 {"main.arche:9: there is no type `Missing`"});
}

TEST(Recovery, UsesOfABrokenDeclarationAreNoErrors) {
  expectRecovery(R"(const LIMIT 3
message Ping@ping { n int32 }
component A {
  var x@x: int32 = LIMIT
  out tx: data sends Ping#ping
  fn main() ```arche send tx Ping#ping { n: 1 }; x#x = nothing ```
})",
                 {"main.arche:1: expected `=` and its value, but found `3`",
                  "main.arche:2: expected `:` and a type, but found `int32`"},
                 {"main.arche:6: unknown name `nothing`"});
}

TEST(Recovery, AMissingBraceEndsItsBlockAtTheNextDeclaration) {
  expectRecovery(
      R"(component A@a {
  var n@n: int32
  fn main() ```arche n#n = N#c ```
const N@c = 1
system S { part a: A#a  part b: Missing })",
      {"main.arche:1: this `{` is never closed",
       "main.arche:4: expected a member such as `var`, `in`, `out`, `fn`, `part` or `states`, or a link, but "
       "found `const`"},
      {"main.arche:5: there is no component `Missing`"});
}

TEST(Recovery, ADeclarationInsideAClosedBlockDoesNotEndIt) {
  expectRecovery(
      "component A {\n  message M {}\n  var n@n: int32 = 1\n  var m = n#n\n}",
      {"main.arche:2: expected a member such as `var`, `in`, `out`, `fn`, `part` or `states`, or a link, but "
       "found `message`"},
      {});
}

TEST(Recovery, BlocksThatAreOpenAtTheEndKeepWhatTheyHave) {
  expectRecovery("component A {\n  states {\n    state X@x\n    X#x -> X#x on \"after 1s\"",
                 {"main.arche:1: this `{` is never closed", "main.arche:2: this `{` is never closed"}, {});
  expectRecovery("component A {\n  fn f() { wcet: 1ms",
                 {"main.arche:1: this `{` is never closed", "main.arche:2: this `{` is never closed"}, {});
}

TEST(Recovery, AnOpenFenceCostsTheRestOfItsDeclaration) {
  expectRecovery(R"(component A@a {
  var n@n: int32
  fn f() ```arche n = 1 }}
  fn g() ```arche n = 2 ```
}
system S { part a: A#a { n#n: 1 } })",
                 {"main.arche:3: this body is never closed"}, {});
}

TEST(Recovery, TextInAnOpenCommentIsNeverBlamed) {
  expectRecovery("/* notes\ncomponent and its uses\nimport \"gone.arche\"",
                 {"main.arche:1: this comment is never closed"}, {});
}

TEST(Recovery, ImportsAreStillChecked) {
  expectRecovery("import \"lib.arche\"\ncomponent A { fn f() ```arche", {"main.arche:2: this body is never closed"},
                 {"lib.arche:1: unknown name `Y`"}, {{"lib.arche", "const X = Y"}});
}

TEST(Recovery, AMissingImportMayDeclareAnything) {
  expectRecovery("import \"gone.arche\"\nconst N@n = 1\nconst M = N#n\nsystem S { part a: Far }",
                 {"main.arche:1: cannot import gone.arche: there is no such file"}, {});
}

// The examples are sound, so anything further that is found in one with a stray character is a follow-on error.
TEST(Recovery, AStrayCharacterInAnExampleBringsNoFurtherErrors) {
  std::size_t damaged = 0;
  for (const std::string& path : modelsUnder("examples")) {
    const std::string whole = readSourceFile(projectPath(path)).bytes;
    if (whole.find("```t") != std::string::npos || compileFiles({{"main.arche", whole}}).hasErrors()) continue;
    constexpr std::size_t kStride = 307;
    for (std::size_t at = 0; at < whole.size(); at += kStride) {
      const std::size_t gap = std::min(whole.find(' ', at), whole.size());
      const Model model = compileFiles({{"main.arche", concat(whole.substr(0, gap), " ? ", whole.substr(gap))}});
      EXPECT_EQ(linesOf(model, model.checked().furtherDiagnostics), Lines()) << path << " at byte " << gap;
      if (!model.checked().files[0].damage.skipped.empty()) ++damaged;
      // Nor may the text so far, as it is being typed, bring the checker down.
      EXPECT_LE(compileFiles({{"main.arche", whole.substr(0, at)}}).checked().names.declarationsIn(0).size(), at);
    }
  }
  EXPECT_GE(damaged, 20U);
}

}  // namespace
}  // namespace arche::test
