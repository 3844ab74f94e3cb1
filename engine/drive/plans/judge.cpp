// A check is settled once, and keeps the values that it read then. The open windows are sorted by the part that they
// read, so that a step of one part tests only its own.
#include "engine/drive/plans/judge.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace arche {
namespace {

std::string withValues(std::string text, const ValuesRead& values) {
  for (const auto& value : values) append(text, &value == values.data() ? ": " : ", ", value.name, " = ", value.text);
  return text;
}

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
    default:
      return concat(subject, "false at ", timeText(time));
  }
}

std::string faultText(const LineText& line, Time time, std::string_view fault) {
  return concat(line.place, ": at ", timeText(time), ": ", fault);
}

}  // namespace

Verdict CaseResult::verdict() const {
  if (!error.empty()) return Verdict::Error;
  return miss.empty() && std::ranges::all_of(checks, &CheckResult::ok) ? Verdict::Pass : Verdict::Fail;
}

std::string CaseResult::reason() const {
  const CheckResult* first = nullptr;
  for (const CheckResult& check : checks) {
    if (!check.ok && (first == nullptr || check.time < first->time)) first = &check;
  }
  if (!error.empty()) return error;
  return first != nullptr && first->time < missTime ? first->reason : miss;
}

Judge::Judge(const TestCase& testCase, std::uint64_t seed)
    : case_(testCase),
      result_{&testCase, seed, testCase.problem, "", kNever, std::vector<CheckResult>(testCase.checks.size())} {}

Time Judge::nextTime() const { return nextMoment_ < case_.moments.size() ? case_.moments[nextMoment_].time : kNever; }

void Judge::look(Run& run) {
  std::erase_if(open_, [&](Index check) { return test(check, run, false); });
}

void Judge::lookAt(Index part, Run& run) {
  const auto settled = std::ranges::remove_if(std::ranges::equal_range(open_, part, {}, partOf()),
                                              [&](Index check) { return test(check, run, false); });
  open_.erase(settled.begin(), settled.end());
}

std::optional<Input> Judge::nextInput(Run& run) {
  while (nextTime() == run.now()) {
    const Moment& moment = case_.moments[nextMoment_++];
    if (moment.kind == Moment::Kind::Act) {
      if (std::optional<Input> input = inputOf(case_.actions[moment.subject], run)) return input;
    } else if (moment.kind == Moment::Kind::OpenWindow) {
      // A window that is settled at once never opens.
      if (test(moment.subject, run, false)) continue;
      open_.insert(std::ranges::upper_bound(open_, partOf()(moment.subject), {}, partOf()), moment.subject);
    } else if (result_.checks[moment.subject].check == nullptr) {
      // Nothing has settled it, so this last look does.
      std::erase(open_, moment.subject);
      test(moment.subject, run, true);
    }
  }
  return std::nullopt;
}

bool Judge::test(Index index, Run& run, bool isLastLook) {
  const Check& check = case_.checks[index];
  CheckResult& result = result_.checks[index];
  bool isTrue = false;
  try {
    isTrue = evaluate(check.condition, run, stack_)[0] != 0;
  } catch (const Refusal& fault) {
    result = {&check, false, run.now(), valuesRead(check.condition, run)};
    result.reason = withValues(faultText(check, run.now(), fault.what()), result.values);
    noteError(result.reason);
    return true;
  }

  // `within` is settled by the first success, and `always` and `never` by the first failure. Otherwise the last look
  // decides.
  const bool ok = isTrue != (check.kind == Expectation::Never);
  const bool settlesEarly = ok == (check.kind == Expectation::Within);
  if (!isLastLook && !settlesEarly) return false;
  result = {&check, ok, run.now(), valuesRead(check.condition, run)};
  if (!ok) result.reason = withValues(whatWasNotSo(check, run.now()), result.values);
  return true;
}

std::optional<Input> Judge::inputOf(const Action& action, Run& run) {
  Input input = action.input;
  if (input.is<FaultInput>()) return input;
  try {
    Literal value = evaluateToLiteral(action.value, run, stack_);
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
    noteError(withValues(faultText(action, run.now(), fault.what()), valuesRead(action.value, run)));
    return std::nullopt;
  }
}

void Judge::noteError(std::string text) {
  if (result_.error.empty()) result_.error = std::move(text);
}

void Judge::hear(const TraceEvent& event) {
  const Program& program = *case_.program;
  if (const auto* miss = event.as<trace::Miss>(); miss != nullptr && !case_.allowsMisses && result_.miss.empty()) {
    const Thread& thread = program.threads[miss->thread];
    result_.missTime = event.time;
    result_.miss = concat(program.placeText(thread.place), ": thread ", thread.name, " missed its deadline at ",
                          timeText(event.time), ", having been released at ", timeText(miss->released),
                          "; if that may happen, add the line `allow deadline`");
  }
  const auto* note = event.as<trace::Note>();
  const bool isUnsimulatedCode =
      note != nullptr && note->unsimulated != kNone && program.unsimulated[note->unsimulated].isCode;
  if (isUnsimulatedCode) reachedUnsimulated_.push_back(note->unsimulated);

  // Code that is not simulated sees no fault, so a run that reaches some proves nothing, unless the case allows it.
  if (event.kind() != TraceKind::Error && (!isUnsimulatedCode || case_.allowsUnsimulated)) return;
  const trace::Problem& problem = *event.asProblem();
  const std::string& part = program.parts[event.part].path;
  noteError(concat(program.placeText(problem.place), ": at ", timeText(event.time), part.empty() ? "" : ", in ", part,
                   ": ", problem.text,
                   isUnsimulatedCode ? "; to judge the case without it, add the line `allow unsimulated`" : ""));
}

CaseResult Judge::result() const {
  CaseResult result = result_;
  for (const Index thing : case_.program->listedUnsimulated) {
    if (!case_.program->unsimulated[thing].isCode || std::ranges::count(reachedUnsimulated_, thing) > 0)
      result.notSimulated.push_back(thing);
  }
  std::erase_if(result.checks, [](const CheckResult& check) { return check.check == nullptr; });
  return result;
}

}  // namespace arche
