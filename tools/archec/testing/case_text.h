// One case's result in words, and as JSON.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/drive/plans/judge.h"
#include "tools/archec/options.h"

namespace arche {

// `✓ TP-ARM TC-ARM-HOLD Hold it (3.000 s)`, with no line end.
std::string caseLine(const TestCase& testCase, bool passed);
// `all` are the model's cases, chosen or not: a name that two plans use needs its plan.
std::string reproducingCommand(const SimOptions& options, const CaseResult& result,
                               const std::vector<CheckedCase>& all);
// Indented lines: the error, each check that failed, and the command.
std::string failureLines(const CaseResult& result, const std::string& command);
// Indented lines for a pass: what it takes no account of.
std::string reservationLines(const Program& program, std::span<const Index> things);
// `command` is empty for a pass.
void appendCaseJson(std::string& out, const CaseResult& result, const std::string& command);

}  // namespace arche
