// Follows one run through a case's timeline, and gives the verdict. The judge never advances the run: the Driver asks
// it when it next needs to look, and takes its `do` lines as inputs like any others. So a case replays without it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/drive/core/supervisor.h"
#include "engine/program/test_case.h"
#include "engine/run/run.h"
#include "engine/run/watchlist.h"

namespace arche {

enum class Verdict : std::uint8_t { Pass, Fail, Error };

// A point in a run, which a replay can find again.
struct RunPoint {
  Time time = kNever;
  std::int64_t eventsHandled = 0;
  std::int64_t eventsTraced = 0;

  static RunPoint of(const Run& run) { return {run.now(), run.eventsHandled(), run.eventsTraced()}; }
};

struct CheckResult {
  const Check* check = nullptr;
  bool ok = false;
  RunPoint settled;
  ValuesRead values;
  std::string reason;  // when it is not ok
};

// An error or a missed deadline.
struct Incident {
  std::string text;
  std::string place;
  RunPoint at;  // just after its record, if it has one
  bool hasRecord = false;
};

// The first thing that went wrong: a check, or else an incident. Both are null for a pass.
struct Failure {
  const CheckResult* check = nullptr;
  const Incident* incident = nullptr;

  [[nodiscard]] RunPoint at() const { return check != nullptr ? check->settled : incident->at; }
};

struct CaseResult {
  const TestCase* testCase = nullptr;
  std::uint64_t seed = 0;
  Incident error;                   // the first thing that kept the case from running properly
  Incident miss;                    // the first missed deadline, unless the case allows those
  std::vector<CheckResult> checks;  // those that were settled, in the order written
  // What the verdict takes no account of, among the Program's `unsimulated`: all that the system has but the code that
  // the run did not reach.
  std::vector<Index> notSimulated;

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] Failure firstFailure() const;
  // The error, else the first check or deadline to fail; empty for a pass.
  [[nodiscard]] std::string reason() const;
};

class Judge final : public Supervisor {
 public:
  // It leaves out the actions that saved inputs stand in for.
  Judge(const TestCase& testCase, std::uint64_t seed, Replaces replaced);

  [[nodiscard]] Time nextTime() const override;
  [[nodiscard]] bool hasOpenWindow() const override { return !open_.all().empty() || !triggers_.all().empty(); }
  // Tests the conditions that are being watched.
  void look(Run& run, const Touched& touched) override { lookAfter(run, touched); }
  // The same, and says whether something is now due sooner than it was.
  bool lookAfter(Run& run, const Touched& touched);
  // The same, for those that read this part alone.
  void lookAt(Index part, Run& run);
  // Goes through the lines of the present time as far as the next `do`, and gives its input.
  std::optional<Input> nextInput(Run& run) override;
  void noteError(Incident error);
  // Takes in the run's errors, notes and missed deadlines.
  void hear(const TraceEvent& event, const Run& run);
  [[nodiscard]] CaseResult result(const Run& run) const;

 private:
  // A check whose window is open, or the condition of a reaction.
  struct Watched {
    Index subject = kNone;
    Monitor monitor;
    bool wasTrue = false;
  };
  // A reaction that is to act.
  struct Due {
    Time time = 0;
    Index order = 0;
    Index reaction = kNone;
  };

  // Says whether the check is settled.
  bool test(Watched& window, Run& run, const Touched& touched, bool isLastLook);
  // A trigger is never settled.
  bool testTrigger(Watched& trigger, Run& run, const Touched& touched);
  void schedule(Index reaction, Time from);
  std::optional<Input> follow(const Moment& moment, Run& run);
  std::optional<Input> react(Run& run);
  std::optional<Input> inputOf(const Action& action, Run& run);
  void noteFault(const std::string& place, std::string_view fault, const PlanExpression& expression, Run& run);

  const TestCase& case_;
  Replaces replaced_;
  CaseResult result_;  // with a place for every check
  std::size_t nextMoment_ = 0;
  Watchlist<Watched> open_;
  Watchlist<Watched> triggers_;
  std::vector<Due> due_;  // the next is last
  bool hasNewlyDue_ = false;
  Time lastReaction_ = kNever;
  Index reactionsThen_ = 0;
  std::vector<Index> reachedUnsimulated_;
};

}  // namespace arche
