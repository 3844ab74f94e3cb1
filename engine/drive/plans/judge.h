// Follows one run through a case's timeline, and gives the verdict. The judge never advances the run: the Driver asks
// it when it next needs to look, and takes its `do` lines as inputs like any others. So a case replays without it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/drive/core/supervisor.h"
#include "engine/drive/plans/evaluation.h"

namespace arche {

enum class Verdict : std::uint8_t { Pass, Fail, Error };

struct CheckResult {
  const Check* check = nullptr;
  bool ok = false;
  Time time = 0;  // when it was settled
  ValuesRead values;
  std::string reason;  // when it is not ok
};

struct CaseResult {
  const TestCase* testCase = nullptr;
  std::uint64_t seed = 0;
  std::string error;  // the first thing that kept the case from running properly
  std::string miss;   // the first missed deadline, unless the case allows those
  Time missTime = kNever;
  std::vector<CheckResult> checks;  // those that were settled, in the order written
  // What the verdict takes no account of, among the Program's `unsimulated`: all that the system has but the code that
  // the run did not reach.
  std::vector<Index> notSimulated;

  [[nodiscard]] Verdict verdict() const;
  // The error, else the first check or deadline to fail; empty for a pass.
  [[nodiscard]] std::string reason() const;
};

class Judge final : public Supervisor {
 public:
  Judge(const TestCase& testCase, std::uint64_t seed);

  [[nodiscard]] Time nextTime() const override;
  [[nodiscard]] bool hasOpenWindow() const override { return !open_.empty(); }
  // Tests the conditions whose windows are open.
  void look(Run& run) override;
  // The same, for those that read this part alone.
  void lookAt(Index part, Run& run);
  // Goes through the lines of the present time as far as the next `do`, and gives its input.
  std::optional<Input> nextInput(Run& run) override;
  void noteError(std::string text);
  // Takes in the run's errors, notes and missed deadlines.
  void hear(const TraceEvent& event);
  [[nodiscard]] CaseResult result() const;

 private:
  // Says whether the check is settled.
  bool test(Index index, Run& run, bool isLastLook);
  [[nodiscard]] auto partOf() const {
    return [this](Index check) { return case_.checks[check].onlyPart; };
  }
  std::optional<Input> inputOf(const Action& action, Run& run);

  const TestCase& case_;
  CaseResult result_;  // with a place for every check
  std::size_t nextMoment_ = 0;
  std::vector<Index> open_;  // in order of `partOf`
  std::vector<Index> reachedUnsimulated_;
  vm::Stack stack_;
};

}  // namespace arche
