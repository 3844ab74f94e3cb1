// One line for each way in which a flag can be idle, with the reason or the cure. They are warnings, so that one script
// can pass the same flags to several kinds of run.
#include "tools/archec/idle_flags.h"

#include <algorithm>

#include "engine/base/text.h"
#include "tools/host/console.h"

namespace arche {
namespace {

void warnIf(bool isIdle, std::string_view flag, std::string_view why) {
  if (isIdle) printMessage("warning", concat(flag, " has no effect here; ", why));
}

void warnIfEachCaseSets(std::string_view flag, std::string_view setting, const std::vector<TestCase>& cases) {
  const std::string_view name = nameInSetting(setting);
  const auto setsIt = [&](const TestCase& each) { return std::ranges::count(each.namesSet, name) > 0; };
  warnIf(std::ranges::all_of(cases, setsIt), concat(flag, name), "each case has a `set` line for it, which wins");
}

}  // namespace

void warnOfIdleFlags(const SimOptions& options) {
  const bool runsTests = options.runsTests();
  const bool sweeps = !options.sweeps.empty();
  const bool printsNoTrace =
      runsTests || sweeps || options.quiet || (!options.html.empty() && !options.json && !options.recordsRun());
  warnIf(options.filter.isAsked() && printsNoTrace, "a filter of the trace", "no trace is printed");
  warnIf(options.port && !options.serves, "--port", "add --serve");
  warnIf(options.plant.timeout && !options.runsOutsideCode(), "--plant-timeout", "add --plant");
  warnIf(sweeps && options.series.every, "--every", "a sweep measures at the end of each run");
  if (sweeps) return;
  const bool showsOneRun = !options.html.empty() || options.recordsSeries();
  warnIf(runsTests && !showsOneRun && !options.series.watch.empty(), "--watch", "add --csv, --vcd or --html");
  warnIf(options.series.every && !options.recordsSeries(), "--every",
         "it sets the period of a series, so add --csv FILE or --vcd FILE");
  warnIf(options.test.jobs && !runsTests, "--jobs", "it says how many cases run at once, so add --test");
  warnIf(options.test.jobs && runsTests && (showsOneRun || options.recordsRun()), "--jobs",
         "a page or a series shows one run");
}

void warnOfIdleFlags(const SimOptions& options, const std::vector<TestCase>& cases) {
  warnIf(options.runsTests() && options.length && std::ranges::all_of(cases, &TestCase::hasOwnLength), "--for",
         "a case is as long as its timeline");
  for (const std::string& sweep : options.sweeps) warnIfEachCaseSets("--sweep ", sweep, cases);
  const std::string& keyframe = options.selection.keyframe;
  const auto startsFromIt = [&](const TestCase& each) { return each.keyframe == keyframe; };
  warnIf(!keyframe.empty() && std::ranges::none_of(cases, startsFromIt), "--keyframe",
         "each case has a `keyframe` line, which wins");
  for (const std::string& setting : options.selection.settings) warnIfEachCaseSets("--set ", setting, cases);
}

}  // namespace arche
