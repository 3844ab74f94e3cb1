// A check is settled once, and keeps the values that it read then.
#include "engine/drive/core/judge.h"

#include <algorithm>
#include <cmath>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

std::string whatWasNotSo(const Check& check, Time time) {
  const std::string subject = concat('`', check.conditionText, "` was ");
  const std::string window = concat("from ", timeText(check.from), " to ", timeText(check.to));
  switch (check.kind) {
    case Expectation::Within:
      return concat(subject, "never true ", window, "; at the end");
    case Expectation::Never:
      return concat(subject, "true at ", timeText(time), ", and should never be ", window);
    case Expectation::Always:
      return concat(subject, "false at ", timeText(time), ", and should hold ", window);
    case Expectation::Invariant:
      return concat("the invariant ", check.name, " was broken at ", timeText(time));
    default:
      return concat(subject, "false at ", timeText(time));
  }
}

}  // namespace

Verdict CaseResult::verdict() const {
  if (!error.text.empty()) return Verdict::Error;
  return miss.text.empty() && std::ranges::all_of(checks, &CheckResult::ok) ? Verdict::Pass : Verdict::Fail;
}

Failure CaseResult::firstFailure() const {
  Failure first;
  Time time = kNever + 1;
  for (const Incident* incident : {&error, &miss}) {
    if (incident->text.empty() || incident->at.time >= time) continue;
    first.incident = incident;
    time = incident->at.time;
  }
  for (const CheckResult& check : checks) {
    // A check that could not be worked out is the error too.
    const bool isFirst = check.settled.time < time || (check.settled.time == time && check.reason == error.text);
    if (check.ok || !isFirst) continue;
    first = {&check};
    time = check.settled.time;
  }
  return first;
}

std::string CaseResult::reason() const {
  const CheckResult* const check = firstFailure().check;
  if (!error.text.empty()) return error.text;
  return check != nullptr ? check->reason : miss.text;
}

Judge::Judge(const TestCase& testCase, std::uint64_t seed, Replaces replaced)
    : case_(testCase),
      replaced_(replaced),
      result_{&testCase, seed, {testCase.problem}, {}, std::vector<CheckResult>(testCase.checks.size())} {
  for (Index i = 0; i < case_.checks.size(); ++i) {
    if (case_.checks[i].kind == Expectation::Invariant) open_.add({i, Monitor(case_.checks[i].condition)});
  }
  for (Index i = 0; i < case_.reactions.size(); ++i) {
    const PlanExpression& condition = case_.reactions[i].condition;
    condition.exists() ? triggers_.add({i, Monitor(condition)}) : schedule(i, 0);
  }
}

Time Judge::nextTime() const {
  return std::min(nextMoment_ < case_.moments.size() ? case_.moments[nextMoment_].time : kNever,
                  due_.empty() ? kNever : due_.back().time);
}

bool Judge::lookAfter(Run& run, const Touched& touched) {
  open_.afterInstant(touched, [&](Watched& window) { return test(window, run, touched, false); });
  triggers_.afterInstant(touched, [&](Watched& trigger) { return testTrigger(trigger, run, touched); });
  return std::exchange(hasNewlyDue_, false);
}

void Judge::lookAt(Index part, Run& run) {
  open_.afterStepOf(part, [&](Watched& window) { return test(window, run, {}, false); });
  triggers_.afterStepOf(part, [&](Watched& trigger) { return testTrigger(trigger, run, {}); });
}

bool Judge::testTrigger(Watched& trigger, Run& run, const Touched& touched) {
  const Reaction& reaction = case_.reactions[trigger.subject];
  try {
    const bool isTrue = trigger.monitor.holds(run, touched);
    if (!std::exchange(trigger.wasTrue, isTrue) && isTrue) schedule(trigger.subject, run.now());
  } catch (const Refusal& fault) {
    noteFault(case_.actions[reaction.action].place, fault.what(), reaction.condition, run);
  }
  return false;
}

// One with no delay goes before any line, as a `when` of the model would. The others keep to the order written.
void Judge::schedule(Index reaction, Time from) {
  const Reaction& row = case_.reactions[reaction];
  const Due due{later(from, row.delay), row.delay == 0 ? 0 : row.order, reaction};
  const auto isLater = [&](const Due& other) {
    return std::pair(other.time, other.order) > std::pair(due.time, due.order);
  };
  due_.insert(std::ranges::partition_point(due_, isLater), due);
  hasNewlyDue_ = true;
}

std::optional<Input> Judge::nextInput(Run& run) {
  while (nextTime() == run.now()) {
    const Moment* moment = nextMoment_ < case_.moments.size() ? &case_.moments[nextMoment_] : nullptr;
    const bool reacts = moment == nullptr || moment->time != run.now() ||
                        (!due_.empty() && due_.back().time == run.now() && due_.back().order < moment->order);
    if (!reacts) ++nextMoment_;
    if (std::optional<Input> input = reacts ? react(run) : follow(*moment, run)) return input;
  }
  return std::nullopt;
}

std::optional<Input> Judge::follow(const Moment& moment, Run& run) {
  if (moment.kind == Moment::Kind::Act) return inputOf(case_.actions[moment.subject], run);
  Watched window{moment.subject, Monitor(case_.checks[moment.subject].condition)};
  if (moment.kind == Moment::Kind::OpenWindow) {
    // A window that is settled at once never opens.
    if (!test(window, run, {}, false)) open_.add(std::move(window));
  } else if (result_.checks[moment.subject].check == nullptr) {
    // Nothing has settled it, so this last look does.
    open_.testAll([&](const Watched& other) { return other.subject == moment.subject; });
    test(window, run, {}, true);
  }
  return std::nullopt;
}

std::optional<Input> Judge::react(Run& run) {
  const Index index = due_.back().reaction;
  const Reaction& reaction = case_.reactions[index];
  const Action& action = case_.actions[reaction.action];
  due_.pop_back();
  if (!reaction.condition.exists()) schedule(index, run.now());
  if (std::exchange(lastReaction_, run.now()) != run.now()) reactionsThen_ = 0;
  if (++reactionsThen_ <= limits::kReactionsInAnInstant + case_.reactions.size()) return inputOf(action, run);
  noteFault(action.place, "`whenever` lines set each other off without end; give one an `after`", reaction.condition,
            run);
  triggers_.clear();
  due_.clear();
  return std::nullopt;
}

bool Judge::test(Watched& window, Run& run, const Touched& touched, bool isLastLook) {
  const Check& check = case_.checks[window.subject];
  CheckResult& result = result_.checks[window.subject];
  bool isTrue = false;
  try {
    isTrue = window.monitor.holds(run, touched);
  } catch (const Refusal& fault) {
    result = {&check, false, RunPoint::of(run), valuesRead(check.condition, run)};
    result.reason = withValues(concat(check.place, ": at ", timeText(run.now()), ": ", fault.what()), result.values);
    noteError({result.reason, check.place, result.settled});
    return true;
  }

  // `within` is settled by the first success, and the other windows by the first failure. Otherwise the last look
  // decides.
  const bool ok = isTrue != (check.kind == Expectation::Never);
  const bool settlesEarly = ok == (check.kind == Expectation::Within);
  if (!isLastLook && !settlesEarly) return false;
  result = {&check, ok, RunPoint::of(run),
            ok ? valuesRead(check.condition, run) : evidenceAgainst(check.condition, run)};
  if (!ok) result.reason = withValues(whatWasNotSo(check, run.now()), result.values);
  return true;
}

std::optional<Input> Judge::inputOf(const Action& action, Run& run) {
  const bool isFault = action.inputs[0].is<FaultInput>();
  if (replaced_ >= (isFault ? Replaces::Faults : Replaces::Actions)) return std::nullopt;
  const PlanExpression* expression = &action.choice;
  try {
    Input input =
        action.inputs[expression->exists() ? static_cast<Index>(evaluateToLiteral(*expression, run).slots[0]) : 0];
    input.time = run.now();
    if (isFault) return input;
    expression = &action.value;
    Literal value = evaluateToLiteral(*expression, run);
    if (auto* push = std::get_if<PushInput>(&input.action)) {
      push->amount = asFloat(value.slots[0]);
      if (!std::isfinite(push->amount)) throw Refusal(concat("a push's amount must be finite, not ", push->amount));
    } else if (auto* assign = std::get_if<AssignInput>(&input.action)) {
      assign->value = std::move(value);
    } else {
      messageOf(input.action)->payload = std::move(value);
    }
    return input;
  } catch (const Refusal& fault) {
    noteFault(action.place, fault.what(), *expression, run);
    return std::nullopt;
  }
}

void Judge::noteFault(const std::string& place, std::string_view fault, const PlanExpression& expression, Run& run) {
  if (!result_.error.text.empty()) return;
  noteError({withValues(concat(place, ": at ", timeText(run.now()), ": ", fault), valuesRead(expression, run)), place,
             RunPoint::of(run)});
}

void Judge::noteError(Incident error) {
  if (result_.error.text.empty()) result_.error = std::move(error);
}

void Judge::hear(const TraceEvent& event, const Run& run) {
  const Program& program = *case_.program;
  if (const auto* miss = event.as<trace::Miss>(); miss != nullptr && !case_.allowsMisses && result_.miss.text.empty()) {
    const Thread& thread = program.threads[miss->thread];
    const std::string place = program.placeText(thread.place);
    result_.miss = {concat(place, ": thread ", thread.name, " missed its deadline at ", timeText(event.time),
                           ", having been released at ", timeText(miss->released),
                           "; if that may happen, add the line `allow deadline`"),
                    place, RunPoint::of(run), true};
  }
  const auto* note = event.as<trace::Note>();
  const bool isUnsimulatedCode =
      note != nullptr && note->unsimulated != kNone && program.unsimulated[note->unsimulated].isCode;
  if (isUnsimulatedCode) reachedUnsimulated_.push_back(note->unsimulated);

  // Code that is not simulated sees no fault, so a run that reaches some proves nothing, unless the case allows it.
  if (event.kind() != TraceKind::Error && (!isUnsimulatedCode || case_.allowsUnsimulated)) return;
  const trace::Problem& problem = *event.asProblem();
  const std::string& part = program.parts[event.part].path;
  const std::string place = program.placeText(problem.place);
  noteError({concat(place, ": at ", timeText(event.time), part.empty() ? "" : ", in ", part, ": ", problem.text,
                    isUnsimulatedCode ? "; to judge the case without it, add the line `allow unsimulated`" : ""),
             place, RunPoint::of(run), true});
}

CaseResult Judge::result(const Run& run) const {
  CaseResult result = result_;
  for (const Watched& window : open_.all()) {
    const Check& check = case_.checks[window.subject];
    if (check.kind == Expectation::Invariant && run.now() >= case_.length)
      result.checks[window.subject] = {&check, true, RunPoint::of(run)};
  }
  for (const Index thing : case_.program->listedUnsimulated) {
    if (!case_.program->unsimulated[thing].isCode || std::ranges::count(reachedUnsimulated_, thing) > 0)
      result.notSimulated.push_back(thing);
  }
  std::erase_if(result.checks, [](const CheckResult& check) { return check.check == nullptr; });
  return result;
}

}  // namespace arche
