// What a page shows of its test cases, its params, a pinned run and the causes of an event, as JSON.
#pragma once

#include <string>
#include <string_view>

#include "engine/replay/workbench.h"

namespace arche {

std::string describeCases(const Workbench& workbench);
// The result, and for a failure its time, the values to plot and the question that `describeCauses` can answer.
std::string describeOutcome(const CaseResult& result);
// Those whose names hold `filter`, the system's own first.
std::string describeParams(const Workbench& workbench, std::string_view filter);
std::string describeComparison(const Comparison& comparison);
// `question` is an outcome's; or `[0, 0, n, true, []]`, about the nth event.
std::string describeCauses(const Timeline& timeline, std::string_view question);

}  // namespace arche
