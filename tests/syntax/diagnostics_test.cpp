// The form of diagnostics, and the limits of loading. Their wording is tested in tests/models/refusals.
#include "engine/syntax/diagnostics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string rendered(Files files) {
  const Model model = compileFiles(std::move(files));
  std::string text;
  for (const Diagnostic& diagnostic : model.diagnostics()) text += renderDiagnostic(model.sources(), diagnostic);
  return text;
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

std::string inMain(const std::string& code) {
  return concat("component C { var x: int32 fn main() ```arche ", code, " ``` }");
}

TEST(Diagnostics, ShowThePlaceTheLineACaretAndTheCure) {
  EXPECT_EQ(rendered({{"main.arche", "const LIMIT = 1\nconst TWICE = 2 * LIMTI\n"}}),
            "main.arche:2:19: error: unknown name `LIMTI`; did you mean `LIMIT`?\n"
            "    2 | const TWICE = 2 * LIMTI\n"
            "      |                   ^~~~~\n");
}

TEST(Diagnostics, TheCaretStaysInLineAfterTabsAndWideLetters) {
  EXPECT_THAT(rendered({{"main.arche", "\tconst 温度 = x"}}), HasSubstr("    1 |  const 温度 = x\n"
                                                                        "      |               ^\n"));
}

TEST(Diagnostics, AnErrorInAnImportNamesThatFile) {
  EXPECT_THAT(rendered({{"main.arche", R"(import "lib/a.arche")"}, {"lib/a.arche", "\nconst A = B"}}),
              testing::StartsWith("lib/a.arche:2:11: error:"));
}

TEST(Diagnostics, ALongLineIsCutAndControlCodesAreNotPassedOn) {
  const std::string text =
      rendered({{"main.arche", concat("/* \x1b[2J */", repeated(" ", 50), "?", repeated(" x", 5000))}});
  EXPECT_LT(text.size(), 600);
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST(Diagnostics, StopAfterFiftyErrors) {
  const Lines lines = diagnosticsOf(inMain(repeated("y = 1\n", 500)));
  EXPECT_EQ(lines.size(), limits::kDiagnostics + 1);
  EXPECT_THAT(lines, Contains(HasSubstr("stopping after 50 errors")));
}

TEST(Diagnostics, AnErrorInEveryPartOfAHugeArrayEndsLoading) {
  const std::string source = "component C { var x: int32 } system S { part c[900000]: C { x: y }  part d: C { z: 1 } }";
  EXPECT_THAT(diagnosticsOf(source), ElementsAre(HasSubstr("`y`")));
}

TEST(Diagnostics, WhatIsLeftOpenIsReportedWhereItOpens) {
  const auto closed = [](const char* place) {
    return ElementsAre(testing::AllOf(testing::StartsWith(place), HasSubstr("never closed")));
  };
  EXPECT_THAT(diagnosticsOf("component C {\n fn f() ```arche\n}"), closed("2:9:"));
  EXPECT_THAT(diagnosticsOf("component C {\n fn f() ```arche\n fn g() ```arche\n ```\n}"), closed("2:9:"));
  EXPECT_THAT(diagnosticsOf("component C { states { state A {\n on-enter ```py\n} } }"), closed("2:11:"));
  EXPECT_THAT(diagnosticsOf("component C { in a: data {\n on-receive ```ts\n} }"), closed("2:13:"));
  EXPECT_THAT(diagnosticsOf("component C { states { state A\n A -> A on X do ```arche\n} }"), closed("2:17:"));
  EXPECT_THAT(diagnosticsOf("component C { states { state A\n A -> A [x\n} }"), closed("2:9:"));
  EXPECT_THAT(diagnosticsOf("const A = 1\n/* const B = 2\n"), closed("2:1:"));
  EXPECT_THAT(diagnosticsOf("const A = \"text\nconst B = 2\n"), closed("1:11:"));
  EXPECT_THAT(diagnosticsOf("component C {\n var x: int32\n"), closed("1:13:"));
}

TEST(LoadingLimits, DeepNestingOfEveryKindIsRefused) {
  constexpr int kDeep = 50'000;
  for (const std::string& source : {
           inMain(concat("x = ", repeated("(", kDeep), '1', repeated(")", kDeep))),
           inMain(concat("x = ", repeated("[", kDeep))),
           inMain(concat("x = ", repeated("- ", kDeep), '1')),
           inMain(concat("x = ", repeated("not ", kDeep), "true")),
           inMain(concat("x = 1", repeated(" + x", kDeep))),
           inMain(concat("x = x", repeated(".x", kDeep))),
           inMain(repeated("loop { ", kDeep)),
           concat("component C { states { ", repeated("state A { ", kDeep)),
           concat("system S { ", repeated("for i in 0..1 { ", kDeep)),
           concat("record R { x: int32", repeated("[1]", kDeep), " }"),
       }) {
    EXPECT_THAT(diagnosticsOf(source), Contains(testing::ContainsRegex("error: .*(deep|too long)")))
        << source.substr(0, 70);
  }
}

TEST(LoadingLimits, WhatAPersonOrAGeneratorWouldWriteIsAccepted) {
  EXPECT_THAT(diagnosticsOf(inMain(concat("x = ", repeated("(", 100), '1', repeated(")", 100)))), IsEmpty());
  EXPECT_THAT(diagnosticsOf(inMain(concat("x = 1", repeated(" + x", 900)))), IsEmpty());
  EXPECT_THAT(diagnosticsOf(inMain(concat(repeated("if x == 1 {} else ", 5000), "{}"))), IsEmpty());
}

TEST(LoadingLimits, ALongChainOfConstantsIsRefusedOnlyWhenItPointsForwards) {
  std::string forwards;
  std::string backwards = "const C0 = 0\n";
  constexpr int kLength = 5000;
  for (int i = 0; i < kLength; ++i) {
    append(forwards, "const C", i, " = C", i + 1, '\n');
    append(backwards, "const C", i + 1, " = C", i, '\n');
  }
  EXPECT_THAT(diagnosticsOf(concat(forwards, "const C", kLength, " = 0")),
              ElementsAre(HasSubstr("declare them first")));
  EXPECT_THAT(diagnosticsOf(backwards), IsEmpty());
}

TEST(LoadingLimits, WhatIsTooLargeIsRefusedBeforeItIsBuilt) {
  EXPECT_THAT(diagnosticsOf("record R { x: int8[1000][1000][1000] }"), ElementsAre(HasSubstr("too large")));
  EXPECT_THAT(diagnosticsOf("component C {} system S { part c[1000000000000]: C }"),
              ElementsAre(HasSubstr("from 0 to 1000000")));
  EXPECT_THAT(diagnosticsOf("component C { out p[5000000]: data }"), ElementsAre(HasSubstr("from 1 to 4000000")));
  EXPECT_THAT(diagnosticsOf("component C { part c: C } system S { part c: C }"),
              ElementsAre(HasSubstr("C contains itself")));
}

TEST(LoadingLimits, AMachineMayHaveMoreStatesThanFitInOneWord) {
  std::string states;
  for (int i = 0; i < 200; ++i) append(states, "state S", i, " S", i, " -> S", (i + 1) % 200, " on \"after 1ms\"\n");
  Simulation ring(concat("component C { states { ", states, " } } system S { part c: C }"));
  EXPECT_EQ(ring.runTo("329ms").value("c.state"), R"("S129")");
}

}  // namespace
}  // namespace arche::test
