// One case's result in words, and as JSON. The report, JUnit and the trace of one case all use these, so they agree.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/drive/core/judge.h"
#include "tools/archec/options.h"

namespace arche {

// `✓ TP-ARM TC-ARM-HOLD Hold it (3.000 s)`, with no line end.
std::string caseLine(const TestCase& testCase, bool passed);
// The names that more than one of the model's cases has, chosen or not. A command must give such a case's plan too.
std::set<std::string> ambiguousIds(const std::vector<CheckedCase>& all);
std::string reproducingCommand(const SimOptions& options, const TestCase& testCase, std::uint64_t seed,
                               const std::set<std::string>& ambiguous);
// Indented lines: the error, each check that failed, and the command.
std::string failureLines(const CaseResult& result, const std::string& command);
// Indented lines for a pass: what it takes no account of.
std::string reservationLines(const Program& program, std::span<const Index> things);

}  // namespace arche
