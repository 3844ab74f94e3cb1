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

}  // namespace

void warnOfIdleFlags(const SimOptions& options) {
  const bool runsTests = options.runsTests();
  const bool showsOneRun = !options.html.empty() || options.recordsSeries();
  warnIf(runsTests && options.length, "--for", "a case is as long as its timeline");
  warnIf(runsTests && !showsOneRun && !options.series.watch.empty(), "--watch", "add --csv, --vcd or --html");
  warnIf(options.series.every && !options.recordsSeries(), "--every",
         "it sets the period of a series, so add --csv FILE or --vcd FILE");
  warnIf(options.test.jobs && !runsTests, "--jobs", "it says how many cases run at once, so add --test");
  warnIf(options.test.jobs && runsTests && (showsOneRun || options.recordsRun()), "--jobs",
         "a page or a series shows one run");
  warnIf(options.plant.timeout && options.plant.command.empty(), "--plant-timeout", "add --plant");
}

void warnOfIdleFlags(const SimOptions& options, const std::vector<TestCase>& cases) {
  const std::string& keyframe = options.selection.keyframe;
  const auto startsFromIt = [&](const TestCase& each) { return each.keyframe == keyframe; };
  warnIf(!keyframe.empty() && std::ranges::none_of(cases, startsFromIt), "--keyframe",
         "each case has a `keyframe` line, which wins");
  for (const std::string& setting : options.selection.settings) {
    const std::string_view name = trimmed(std::string_view(setting).substr(0, setting.find('=')));
    const auto setsIt = [&](const TestCase& each) { return std::ranges::count(each.namesSet, name) > 0; };
    warnIf(std::ranges::all_of(cases, setsIt), concat("--set ", name), "each case has a `set` line for it, which wins");
  }
}

}  // namespace arche
