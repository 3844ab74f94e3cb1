// Times may use the model's constants, so they are worked out here and not by the parser. The syntax errors that the
// parser held back are reported in the same pass.
#include "engine/compile/plans/checked_case.h"

#include <set>
#include <string_view>

#include "engine/base/text.h"
#include "engine/compile/code/constants.h"

namespace arche {
namespace {

// `lastAt` is the time of the latest `at` line, from which `within` counts.
CheckedLine checkLine(Unit& unit, const LineDecl& decl, Time& lastAt) {
  std::vector<Time> times;
  times.reserve(decl.times.size());
  for (const Expr& time : decl.times) times.push_back(Constants(unit).duration(time, "a time"));
  if (times.size() == 2 && times[1] < times[0]) {
    throw SourceError(decl.timesSpan, "this window is backwards; write its start first");
  }
  if (decl.timing == LineDecl::Timing::At && !times.empty()) lastAt = times[0];
  if (decl.syntaxError) throw SourceError(*decl.syntaxError);

  const CheckedLine line = decl.timing == LineDecl::Timing::Within ? CheckedLine{&decl, lastAt, later(lastAt, times[0])}
                                                                   : CheckedLine{&decl, times.front(), times.back()};
  if (line.to > kLongestRun) throw SourceError(decl.span, std::string(kLongestRunRule));
  return line;
}

CheckedCase checkCase(Unit& unit, const TestPlanDecl& plan, const CaseDecl& decl) {
  CheckedCase checked{plan.name.text, &decl};
  Time lastAt = 0;
  for (const LineDecl& line : decl.lines) {
    unit.diagnostics.attempt([&] { checked.lines.push_back(checkLine(unit, line, lastAt)); });
  }
  return checked;
}

void checkPlansOf(Unit& unit, const FileTree& file, std::vector<CheckedCase>& cases) {
  // Two blocks of one file that have the same name are one plan.
  std::set<std::pair<std::string_view, std::string_view>> names;
  for (const TestPlanDecl& plan : file.testPlans) {
    for (const CaseDecl& decl : plan.cases) {
      CheckedCase checked = checkCase(unit, plan, decl);
      if (names.emplace(plan.name.text, decl.name.text).second) {
        cases.push_back(std::move(checked));
      } else {
        unit.diagnostics.error(decl.name.span,
                               concat(plan.name.text, " already has a case ", decl.name.text, "; rename one"));
      }
    }
    plan.diagnostics.release(unit.diagnostics);
  }
}

}  // namespace

std::vector<CheckedCase> checkPlans(Unit& unit) {
  std::vector<CheckedCase> cases;
  try {
    for (const FileTree& file : unit.files) checkPlansOf(unit, file, cases);
  } catch (const GiveUp&) {
    cases.clear();
  }
  return cases;
}

}  // namespace arche
