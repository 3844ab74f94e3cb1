// From an FMU's description to a component: its names, its values, its faults, and what an editor makes of it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "engine/compile/whole_model.h"
#include "engine/fmi/native/zip.h"
#include "engine/language/completion.h"
#include "engine/language/descriptions.h"
#include "engine/language/references.h"
#include "tests/editing/cursor.h"

namespace arche::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kFmuBlock = "fmu M { file: \"m.fmu\"  step: 1ms }\n";

std::string archiveOf(std::string_view xml) {
  const ZipEntry entry{"modelDescription.xml", xml};
  return writeZip({&entry, 1});
}

std::string fmuOf(std::string_view variables, std::string_view version = "3.0") {
  return archiveOf(concat("<fmiModelDescription fmiVersion='", version, "'><CoSimulation modelIdentifier='m'/>",
                          "<ModelVariables>", variables, "</ModelVariables></fmiModelDescription>"));
}

std::string variableOf(std::string_view name, std::string_view causality, std::string_view type = "Float64",
                       std::string_view rest = "/>") {
  return concat('<', type, " name=\"", name, "\" valueReference='1' causality='", causality, "' ", rest);
}

std::string motorFmu() {
  return fmuOf(variableOf("u", "input") + variableOf("shaft.w", "output") + variableOf("shaft.phi", "output") +
               variableOf("shaft.J", "parameter", "Float64", "start='2' unit='kg.m2' description='Its \"inertia\"'/>") +
               variableOf("hidden", "local"));
}

Lines messagesOf(const Instance& instance) {
  Lines lines;
  for (const Diagnostic& diagnostic : instance.diagnostics()) lines.push_back(diagnostic.message);
  return lines;
}

Lines faultsOf(const std::string& text, const std::string& archive = motorFmu(), FmusAre fmus = FmusAre::Listed) {
  return messagesOf(instantiate(compileFiles({{"main.arche", text}, {"m.fmu", archive}}), {.fmus = fmus}));
}

Program programOf(const std::string& archive) {
  return compile(compileFiles({{"main.arche", concat(kFmuBlock, "system S { part m: M }")}, {"m.fmu", archive}}));
}

TEST(FmuDescription, KeepsEachNameThatAModelCanWrite) {
  std::string variables;
  for (const char* name :
       {"a.b", "r[1,2].x", "der(x)", "der_x", "'odd name'", "1st", "a", "größe", "in", "v[01]", "", "u["})
    variables += variableOf(name, "output");
  const Program program = programOf(fmuOf(variables));
  EXPECT_THAT(namesOf(program.componentOf(1).variables), ElementsAre("a.b", "r[1][2].x", "der_x_2", "der_x", "odd_name",
                                                                     "_1st", "a_6", "größe", "in", "v_01", "_", "u"));
}

TEST(FmuDescription, GivesParamsTheirTypesAndStartValuesExactly) {
  const std::vector<std::array<std::string, 3>> cases{
      {"Float64", "start='0.1'/>", "0.1"},
      {"Float64", "start=' 1E300 '/>", "1e+300"},
      {"Float64", "start='5e-324'/>", "5e-324"},
      {"Float64", "start='123456789012345678901'/>", "123456789012345680000"},
      {"Float64", "start='-INF'/>", "\"-Infinity\""},
      {"Float64", "start='NaN'/>", "\"NaN\""},
      {"Float32", "start='0.1'/>", "0.10000000149011612"},
      {"Int8", "start='-128'/>", "-128"},
      {"Int64", "start='-9223372036854775808'/>", "\"-9223372036854775808\""},
      {"UInt64", "start='18446744073709551615'/>", "\"18446744073709551615\""},
      {"Enumeration", "start='+2'/>", "2"},
      {"Boolean", "start='1'/>", "true"},
      {"String", "><Start value='a &quot;}&#10;\\ ```'/></String>", R"("a \"}\n\\ ```")"},
      {"Int32", "start='1 2 3 4 5 6'><Dimension start='3'/><Dimension start='2'/></Int32>", "[[1,2],[3,4],[5,6]]"},
      {"Boolean", "start='true'><Dimension start='2'/></Boolean>", "[true,true]"},
  };
  for (const auto& [type, rest, json] : cases)
    EXPECT_EQ(Simulation(programOf(fmuOf(variableOf("p", "parameter", type, rest)))).value("m.p"), json) << rest;
}

TEST(FmuDescription, LeavesOutWhatIsNoSignalOrParam) {
  const std::string variables = variableOf("s", "input", "String") + variableOf("b", "output", "Binary") +
                                variableOf("c", "input", "Clock") + variableOf("k", "output", "Int32", "clocks='1'/>") +
                                variableOf("n", "structuralParameter", "UInt64") +
                                variableOf("p", "calculatedParameter") +
                                variableOf("e", "output", "Float64", "><Dimension start='0'/></Float64>");
  EXPECT_THAT(programOf(fmuOf(variables)).componentOf(1).variables, testing::IsEmpty());
}

TEST(FmuDescription, SaysWhyItCannotBeUsed) {
  const std::string huge = "><Dimension start='4000000000'/><Dimension start='4000000000'/></Float64>";
  for (const auto& [archive, why] : std::vector<std::pair<std::string, std::string>>{
           {fmuOf("", "1.0"), "FMI version \"1.0\"; export it for FMI 2.0 or 3.0"},
           {fmuOf("", "3.0-beta.2"), "FMI version"},
           {archiveOf("<html/>"), "its root is no fmiModelDescription"},
           {archiveOf("<fmiModelDescription fmiVersion='2.0'><ModelExchange/></fmiModelDescription>"),
            "not for co-simulation"},
           {archiveOf(
                "<fmiModelDescription fmiVersion='2.0'><CoSimulation modelIdentifier='../x'/></fmiModelDescription>"),
            "no name"},
           {fmuOf(variableOf("p", "parameter", "Float64", "start='1,5'/>")), "the start of p, \"1,5\", is no Float64"},
           {fmuOf(variableOf("p", "parameter", "UInt8", "start='256'/>")), "is no UInt8"},
           {fmuOf(variableOf("p", "parameter", "Int8", "start='1 2'/>")), "2 start values for 1 element"},
           {fmuOf(variableOf("p", "output", "Float64", huge)), "more than 200000 values"}}) {
    EXPECT_THAT(faultsOf(concat(kFmuBlock, "system S { part m: M }"), archive), ElementsAre(HasSubstr(why)));
  }
}

TEST(FmuBlock, KnowsItsNames) {
  for (const auto& [text, why] : std::vector<std::pair<std::string, std::string>>{
           {"system S { part m: M { shaft.j: 1 } }", "M has no param or var `shaft.j`; did you mean `shaft.J`?"},
           {"system S { part m: M  m.shaft.W -> m.u }", "M has no port `shaft.W`; did you mean `shaft.w`?"},
           {"system S { part m: M  m.u -> m.shaft.w }", "a signal goes from an `out` to an `in`"},
           {"system S { part m: M  m.hidden -> m.u }", "no port `hidden`"},
           {"component N extends M {}  system S {}", "an FMU is not extended"}}) {
    EXPECT_THAT(faultsOf(concat(kFmuBlock, text)), ElementsAre(HasSubstr(why)));
  }
}

TEST(FmuBlock, ServesInsideAComponentAndUnderAnAlias) {
  const Files files{
      {"main.arche",
       "import \"lib/motor.arche\" as lib\n"
       "component C { part m: lib.M { shaft.w: 3 }  out y: signal  equations { y = m.shaft.w * m.shaft.J } }\n"
       "system S { part c: C }"},
      {"lib/motor.arche", std::string(kFmuBlock)},
      {"lib/m.fmu", motorFmu()}};
  EXPECT_EQ(Simulation(compile(compileFiles(files))).runTo("1s").value("c.y"), "6");
}

TEST(FmuBlock, ThatDeclaresNothingIsAcceptedUntilItIsNeeded) {
  for (const auto& [block, why] : std::vector<std::pair<std::string, std::string>>{
           {"fmu M { file: \"gone.fmu\" }", "cannot read gone.fmu"},
           {"fmu M { anything, at all }", "expected `:`"},
           {"fmu M {}", "needs a component's name and a file"},
           {"fmu M { file: \"m.fmu\" }", "suggests no step"},
           {"fmu M { file: \"m.fmu\"  step: 0s }", "an FMU's step"},
           {"fmu M { file: \"m.fmu\"  stp: 1ms }", "did you mean `step`?"},
           {"deployment D for S { fmu M { file: \"m.fmu\" } }", "move it to the top level"}}) {
    const auto says = testing::Contains(HasSubstr(why));
    const std::string unused = block + "\nsystem S {}";
    EXPECT_THAT(faultsOf(unused), testing::IsEmpty()) << block;
    EXPECT_THAT(faultsOf(unused, motorFmu(), FmusAre::Simulated), says);
    EXPECT_THAT(faultsOf(block + "\nsystem S { part m: M }"), says);
    const Instance checked = checkWholeModel(compileFiles({{"main.arche", unused}, {"m.fmu", motorFmu()}}));
    EXPECT_FALSE(checked.hasErrors());
    EXPECT_THAT(messagesOf(checked), says);
  }
}

TEST(FmuBlock, LeavesANamesakeComponentAsItWas) {
  const std::string text = concat(kFmuBlock, "component M { param own = 1 }  system S { part m: M { own: 2 } }");
  EXPECT_THAT(faultsOf(text), testing::IsEmpty());
  EXPECT_THAT(faultsOf(text, motorFmu(), FmusAre::Simulated), ElementsAre(HasSubstr("already a component `M`")));
}

TEST(FmuBlock, CompletesItsNames) {
  for (const auto& [marked, labels] : std::vector<std::pair<std::string, Lines>>{
           {"fmu N { § }", {"file", "step", "tolerance"}},
           {"system S { part m: § }", {"M"}},
           {"system S { part m: M { § } }", {"shaft.w", "shaft.phi", "u", "shaft.J"}},
           {"system S { part m: M { shaft.§ } }", {"w", "phi", "J"}},
           {"system S {\n part m: M\n m.§\n}", {"shaft.w", "shaft.phi", "u"}},
           {"system S {\n part m[2]: M\n m[0].shaft.p§\n}", {"w", "phi"}}}) {
    AtCursor at(concat(kFmuBlock, marked), {{"m.fmu", motorFmu()}});
    Lines offered;
    for (const Completion& completion : completionsAt(at.resolver, 0, at.offset).list)
      offered.push_back(completion.label);
    offered.resize(labels.size());
    EXPECT_EQ(offered, labels) << marked;
  }
}

TEST(FmuBlock, IsWhereAnEditorShowsItsVariablesWhichKeepTheirNames) {
  AtCursor at(concat(kFmuBlock, "system S { part m: M { §u: 1 } }"), {{"m.fmu", motorFmu()}});
  const References found = referencesAt(at.resolver, 0, at.offset);
  EXPECT_EQ(renameFault(at.resolver, found, "v"), "`u` belongs to m.fmu, and cannot be renamed");
  EXPECT_EQ(at.model.sources().text(at.resolver.symbols.writtenAt(*found.symbols.at(0))), "M");
  EXPECT_THAT(summaryOf(at.resolver, *found.symbols[0]->parent),
              HasSubstr(R"(param shaft.J "Its \"inertia\" [kg.m2]": float64 = 2.0)"));
  EXPECT_THAT(summaryOf(at.resolver, *found.symbols[0]->parent), HasSubstr("out shaft.w: signal = 0.0"));
  EXPECT_EQ(referencesAt(at.resolver, 0, 4).occurrences.size(), 2);
}

}  // namespace
}  // namespace arche::test
