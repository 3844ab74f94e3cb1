// Tables from CSV files: every way of saving one gives the same points, and what is in doubt is refused at its line.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

using namespace std::string_literals;

// The points as `x… | y… | values…`, or the first error as `file:line: message`.
std::string tableFrom(const std::string& csv, std::string_view properties = "") {
  const Model model =
      compileFiles({{"main.arche", concat(R"(table T { file: "t.csv" )", properties, " }")}, {"t.csv", csv}});
  if (model.hasErrors()) {
    const Diagnostic fault = model.diagnostics()[0];
    return concat(model.sources().name(fault.span.file), ':',
                  model.sources().place(fault.span.file, fault.span.begin).line, ": ", fault.message);
  }
  const Table& table = model.components().tables[0];
  std::string text;
  for (const std::vector<double>* numbers : {&table.x, &table.y, &table.values}) {
    if (!text.empty() && !numbers->empty()) text += " |";
    for (const double number : *numbers) append(text, text.empty() ? "" : " ", number);
  }
  return text;
}

void expectRefusal(const std::string& csv, const std::string& start, std::string_view properties = "") {
  EXPECT_THAT(tableFrom(csv, properties), testing::StartsWith(start)) << csv;
}

constexpr std::string_view kPoints = "0 0.5 | -3 1200.25";
constexpr std::string_view kNamed = R"(x: "t" y: "I")";

TEST(TableFile, ReadsWhatSpreadsheetsSave) {
  for (const char* csv : {
           "t,I\n0,-3\n0.5,1200.25\n",
           "t,I\r\n0,-3\r\n0.5,1200.25",
           "t,I\r0,-3\r0.5,1200.25\r",
           "\xEF\xBB\xBFt;I\n0;-3\n0,5;1200,25\n",
           "t\tI\n0\t\u22123\n0,5\t1.200,25\n",
           "sep=|\nt|I\n0|-3\n.5|1 200.25\n",
           "\"t\",\"I\"\n\"0\",\"-3\"\n\"0,5\",\"1200,25\"\n",
           "t, I\n0, -3\n5E-01, \"1,200.25\"\n",
           "Cell 3, at 25 \xB0,\nRate,1000,\n,,\nt,I,\ns,A,\n0,-3,\n,,\n0.5,1200.25,\n\nSource: the bench\n",
           ";;;\n;t;I;note\n;0;-3;\"two\nlines; 1; 2\"\n;0,5;1200,25;5\" pipe\n",
           "t,I\n0.5,1200.25\n0,-3\n",
       }) {
    EXPECT_EQ(tableFrom(csv), kPoints) << csv;
    EXPECT_EQ(tableFrom(csv, kNamed), kPoints) << csv;
  }
  EXPECT_EQ(tableFrom("0;-3\n0,5;1200,25"), kPoints);
  EXPECT_EQ(tableFrom("\xFF\xFE"
                      "1\0\t\0"
                      "2\0"s),
            "1 | 2");
}

TEST(TableFile, FindsColumnsByName) {
  EXPECT_EQ(tableFrom(",i,I,T\n0,9,-3,0\n1,9,1200.25,0.5\n", kNamed), kPoints);
  EXPECT_EQ(tableFrom("soc,25,40\n0,1,2\n", R"(x: "soc" y: "40")"), "0 | 2");
  EXPECT_EQ(tableFrom("T \xB0"
                      "C;R\n1;2\n",
                      R"(x: "T °C" y: "R")"),
            "1 | 2");
  expectRefusal("t,Current\n0,1\n", "main.arche:1: the table's file has no column `I`", kNamed);
  expectRefusal("t,I,I\n0,1,2\n", "t.csv:1: two columns are called `I`", kNamed);
  expectRefusal("t,I\n0,1\n", "main.arche:1: name the columns of both x and y", R"(y: "I")");
  expectRefusal(",t,I\n0,5,1\n1,6,2\n", "t.csv:2: this column has no name");
  expectRefusal("soc,25,40\n0,1,2\n", "t.csv:1: `soc` is not a number");
  expectRefusal(",25,40\n0,1,2\n", "t.csv:1: a number is missing here");
}

TEST(TableFile, MakesAGridOfThreeColumns) {
  constexpr std::string_view kGrid = R"(x: "a" y: "b" z: "c")";
  EXPECT_EQ(tableFrom("c,a,b\n4,1,20\n1,0,10\n3,1,10\n2,0,20\n", kGrid), "0 1 | 10 20 | 1 2 3 4");
  expectRefusal("a,b,c\n0,10,1\n0,20,2\n1,10,3\n", "t.csv:4: no row has x = 1 and y = 20", kGrid);
  expectRefusal("a,b,c\n0,10,1\n0,10,2\n", "t.csv:3: an earlier row also has x = 0 and y = 10", kGrid);
}

TEST(TableFile, NeverGuessesADecimalMark) {
  expectRefusal("0;1,000\n1;2,000\n", "t.csv:1: `1,000` is 1000 if the decimal mark is a point, and 1 if");
  expectRefusal("0\t1.250\n", "t.csv:1: `1.250` is 1.25 if");
  expectRefusal("0.5;1,250\n", "t.csv:1: `1,250` is 1250 if");
  expectRefusal("0.5;1\n1,5;2\n", "t.csv:2: `1,5` is a number only with a decimal comma, and `0.5` on line 1");
  expectRefusal("t,I\n0,5,1,5\n", "t.csv:2: this row has 4 cells, but the header has 2");
  expectRefusal("0,999\n1,1,000\n", "t.csv:2: this row has 3 cells");
  EXPECT_EQ(tableFrom("0;1,000\n", R"(decimal: ".")"), "0 | 1000");
  EXPECT_EQ(tableFrom("0;1,000\n", R"(decimal: ",")"), "0 | 1");
  EXPECT_EQ(tableFrom("0,5;1,250\n"), "0.5 | 1.25");
  EXPECT_EQ(tableFrom("0,1.250\n"), "0 | 1.25");
}

TEST(TableFile, RefusesWhatIsNoPoint) {
  for (const std::string_view properties : {std::string_view(), kNamed}) {
    expectRefusal("t,I\n0,1\n1,\n2,3\n", "t.csv:3: a number is missing here", properties);
    expectRefusal("t,I\n0,\n1,2\n", "t.csv:2: a number is missing here", properties);
    expectRefusal("t,I\nNaN,#N/A\n1,2\n", "t.csv:2: `NaN` is not a number", properties);
    expectRefusal("t,I\n0,1\n1,2\nTotal,3\n", "t.csv:4: `Total` is not a number", properties);
    expectRefusal("t,I\n0,1\n1,2\n,3\n", "t.csv:4: a number is missing here", properties);
    expectRefusal("t,I\n0,1\nt,I\n1,2\n", "t.csv:3: `t` is not a number", properties);
    expectRefusal("t,I\n0 s,1 A\n1,2\n", "t.csv:2: `0 s` is not a number", properties);
    expectRefusal("t,I\n12:00,1\n", "t.csv:2: `12:00` is not a number; write a time as", properties);
    expectRefusal("t,I\n0,1\n2,2\n1,3\n3,3\n", "t.csv:4: 1 comes after 2", properties);
    expectRefusal("t,I,U\n0,1,2\n1,2\n2,3,4\n", "t.csv:3: this row has 2 cells", properties);
  }
}

TEST(TableFile, RefusesWhatIsCutShortOrNoText) {
  expectRefusal("t,I\n0,1\n1", "t.csv:3: this row has 1 cell, but the one before it has 2; the file may have been cut");
  expectRefusal("t,I\n0,1\n1,\"2", "t.csv:3: this quote is never closed");
  expectRefusal("0,1.25\n1,1.50\n2,1.75\n3,2.0", "t.csv:4: the file ends in this number");
  expectRefusal("", "t.csv:1: this file is empty");
  expectRefusal("t,I\n", "t.csv:1: no row of this file starts with two numbers");
  expectRefusal("PK\3\4\0\0"s, "main.arche:1: cannot read t.csv: it is not text");
}

}  // namespace
}  // namespace arche::test
