// `--shrink`, `--why` and `--html`, which look into the first failure of a report.
#pragma once

#include <optional>

#include "tools/archec/testing/report.h"
#include "tools/host/files.h"
#include "tools/host/load.h"

namespace arche {

class Investigation {
 public:
  // Throws a Refusal when one of their files cannot be made.
  Investigation(const LoadedModel& loaded, const SimOptions& options);

  // Whether `--html` is for the first failure. Otherwise it is for a run that the flags choose.
  [[nodiscard]] bool writesPage() const { return page_.has_value(); }
  // With --shrink, it is the shrunk run that is explained and shown.
  void addTo(TestReport& report, const CaseRunner& runner);

 private:
  std::optional<SavedInputs> shrinkRun(TestReport& report, const CaseRunner& runner, const CaseResult& failed);
  // One run serves both --why and --html. `shrunk` may be null.
  void replay(TestReport& report, const CaseRunner& runner, const CaseResult& failed, const SavedInputs* shrunk);

  const LoadedModel& loaded_;
  const SimOptions& options_;
  std::optional<OutputFile> file_;
  std::optional<OutputFile> page_;
};

}  // namespace arche
