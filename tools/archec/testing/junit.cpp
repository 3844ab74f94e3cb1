// The few elements are written as text. Titles and reasons come from the model, so all of them are escaped.
#include "tools/archec/testing/junit.h"

#include <algorithm>

#include "engine/base/text.h"
#include "tools/host/xml_text.h"

namespace arche {

void JunitReport::Counts::add(Verdict verdict) {
  ++tests;
  if (verdict == Verdict::Fail) ++failures;
  if (verdict == Verdict::Error) ++errors;
}

std::string JunitReport::Counts::attributes() const {
  return concat("tests=\"", tests, "\" failures=\"", failures, "\" errors=\"", errors, '"');
}

void JunitReport::add(const CaseResult& result, const std::string& details) {
  const TestCase& testCase = *result.testCase;
  const auto found = std::ranges::find(suites_, testCase.plan, &Suite::plan);
  Suite& suite = found != suites_.end() ? *found : suites_.emplace_back(Suite{testCase.plan});
  const Verdict verdict = result.verdict();
  counts_.add(verdict);
  suite.counts.add(verdict);

  std::string name = concat(testCase.id, testCase.title.empty() ? "" : " ", testCase.title);
  if (namesSeeds_) append(name, " (seed ", result.seed, ')');
  append(suite.tests, "    <testcase classname=\"", escapeXml(testCase.plan), "\" name=\"", escapeXml(name), '"');
  if (verdict == Verdict::Pass && details.empty()) return append(suite.tests, "/>\n");
  if (verdict == Verdict::Pass) {
    return append(suite.tests, ">\n      <system-out>", escapeXml(details), "</system-out>\n    </testcase>\n");
  }
  const std::string_view element = verdict == Verdict::Fail ? "failure" : "error";
  append(suite.tests, ">\n      <", element, " message=\"", escapeXml(result.reason()), "\">", escapeXml(details), "</",
         element, ">\n    </testcase>\n");
}

void JunitReport::commit() {
  file_.write(concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts_.attributes(), ">\n"));
  for (const Suite& suite : suites_) {
    file_.write(concat("  <testsuite name=\"", escapeXml(suite.plan), "\" ", suite.counts.attributes(), ">\n"));
    file_.write(suite.tests);
    file_.write("  </testsuite>\n");
  }
  file_.write("</testsuites>\n");
  file_.commit();
}

}  // namespace arche
