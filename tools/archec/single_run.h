// One run for the command line: with its trace, series and page, progress on a terminal, and Ctrl-C. Batches of cases
// need none of those, and use a Harness directly.
#pragma once

#include <optional>

#include "engine/drive/core/harness.h"
#include "tools/archec/options.h"
#include "tools/host/load.h"
#include "tools/host/page_contents.h"

namespace arche {

struct RunOutcome {
  int status = 0;                    // the command's, but for the case's verdict
  std::optional<CaseResult> result;  // when there was a case
};

// `testCase` may be null. Else it must have been compiled alone, so that its Program has its first values.
// Under `--test` nothing goes to standard output, which belongs to the report.
// After Ctrl-C, earlier output files stay as they were.
RunOutcome runOnce(const LoadedModel& loaded, const SimOptions& options, const TestCase* testCase);

// The page that replays a run. The Harness must have kept its recording, and `testCase` may be null.
std::string recordedPage(const LoadedModel& loaded, Harness& harness, const SimOptions& options,
                         const TestCase* testCase);

// What `--html` writes, when there is no plant or case.
PageContents livePage(const LoadedModel& loaded, const SimOptions& options);

}  // namespace arche
