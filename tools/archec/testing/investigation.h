// `--shrink` and `--why`, which look into the first failure of a report.
#pragma once

#include <optional>

#include "tools/archec/testing/report.h"
#include "tools/host/files.h"

namespace arche {

class Investigation {
 public:
  // Throws a Refusal when the file of --shrink cannot be made.
  explicit Investigation(const SimOptions& options);

  // With both flags, it is the shrunk run that is explained.
  void addTo(TestReport& report, const CaseRunner& runner);

 private:
  std::optional<SavedInputs> shrinkRun(TestReport& report, const CaseRunner& runner, const CaseResult& failed);

  const SimOptions& options_;
  std::optional<OutputFile> file_;
};

}  // namespace arche
