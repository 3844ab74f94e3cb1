// One case's result as JSON. The command line, the npm package and the page all use this, so they agree.
#pragma once

#include <string>
#include <string_view>

#include "engine/drive/core/judge.h"

namespace arche {

std::string_view nameOf(Verdict verdict);
// `command` runs the case again. It is empty for a pass, and where there is no command line.
void appendCaseJson(std::string& out, const CaseResult& result, std::string_view command);

}  // namespace arche
