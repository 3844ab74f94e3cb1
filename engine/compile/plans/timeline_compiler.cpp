// Each `do` becomes an input with its value left open, and each `expect` a window, which may last no time. So the judge
// has one way to act and one way to check.
#include "engine/compile/plans/timeline_compiler.h"

#include <algorithm>
#include <set>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/expression_compiler.h"

namespace arche {
namespace {

// On one line, however it was written.
std::string compactText(const Sources& sources, const Span& span) {
  std::string text;
  for (std::string_view rest = sources.text(span); !rest.empty();) {
    const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    append(text, text.empty() ? "" : " ", trimmed(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return text;
}

Expectation expectationOf(const LineDecl& line) {
  if (line.kind == LineDecl::Kind::ExpectAlways) return Expectation::Always;
  if (line.kind == LineDecl::Kind::ExpectNever) return Expectation::Never;
  return line.timing == LineDecl::Timing::Within ? Expectation::Within : Expectation::At;
}

class TimelineCompiler {
 public:
  TimelineCompiler(Unit& unit, const Names& names, const CheckedCase& checked, TestCase& compiled)
      : unit_(unit), names_(names), checked_(checked), case_(compiled) {}

  void compile() {
    for (const CheckedLine& line : checked_.lines) {
      if (line.decl->timing == LineDecl::Timing::At) atTimes_.insert(line.to);
    }
    for (const CheckedLine& line : checked_.lines) {
      unit_.diagnostics.attempt([&] {
        if (line.decl->code.unsupported) throw cannotUse(*line.decl->code.unsupported);
        refusingAt(line.decl->codeSpan, [&] { line.decl->isAction() ? addAction(line) : addCheck(line); });
      });
    }
    // The sort is stable, so the lines of one time stay in the order written.
    case_.moments.insert(case_.moments.end(), afterLines_.begin(), afterLines_.end());
    std::ranges::stable_sort(case_.moments, {}, &Moment::time);
  }

 private:
  [[nodiscard]] LineText textOf(const LineDecl& line) const {
    return {compactText(unit_.sources, line.span), placeText(unit_.sources, line.span)};
  }

  void addCheck(const CheckedLine& line) {
    const LineDecl& decl = *line.decl;
    const bool isAt = decl.timing == LineDecl::Timing::At;
    Check check{textOf(decl),
                expectationOf(decl),
                line.from,
                line.to,
                compactText(unit_.sources, decl.codeSpan),
                compileValue(unit_, names_, decl.code.expr, kBool)};

    // `at T expect always:` and `never:` look back, as far as the `at` that comes before T in time.
    if (isAt && check.kind != Expectation::At) {
      const auto own = atTimes_.find(line.to);
      check.from = own == atTimes_.begin() ? 0 : *std::prev(own);
    }

    // Every check is settled when its window closes. Only one that lasts some time needs opening.
    const Index index = sizeOf(case_.checks);
    if (check.from < check.to) {
      check.onlyPart = onlyPartRead(check.condition);
      (isAt ? afterLines_ : case_.moments).push_back({check.from, Moment::Kind::OpenWindow, index});
    }
    case_.moments.push_back({check.to, Moment::Kind::CloseWindow, index});
    case_.checks.push_back(std::move(check));
  }

  void addAction(const CheckedLine& line) {
    Action action{textOf(*line.decl)};
    const Expr& code = line.decl->code.expr;
    if (line.decl->kind == LineDecl::Kind::Assign) {
      assign(action, *line.decl);
    } else if (code.kind != ExprKind::Call) {
      throw Refusal("a `do` line makes one call; end it after the `)`");
    } else if (code.name.text == "send") {
      send(action, code);
    } else {
      code.name.text == "push" ? push(action, code) : fault(action, code);
    }
    action.input.time = line.to;
    case_.moments.push_back({line.to, Moment::Kind::Act, sizeOf(case_.actions)});
    case_.actions.push_back(std::move(action));
  }

  void assign(Action& action, const LineDecl& line) {
    const std::string name = pathText(unit_, line.target);
    const Probe probe = refusingAt(line.target.span, [&] { return names_.probe(name); });
    if (probe.kind != Probe::Kind::Var) {
      const bool canBeSet = probe.kind == Probe::Kind::Param || probe.kind == Probe::Kind::Continuous;
      throw SourceError(line.target.span,
                        concat('`', name, "` is not a var, so it cannot be assigned during a run; ",
                               canBeSet ? "give it a first value with `set`" : "send a message instead"));
    }
    // `x += 1` is compiled as `x = x + 1`.
    Expr value = line.code.expr;
    if (line.op) {
      Expr update{.kind = ExprKind::Binary, .op = *line.op, .span = line.codeSpan, .name = {"=", line.codeSpan}};
      update.adopt(line.target);
      update.adopt(std::move(value));
      value = std::move(update);
    }
    action.input.action = AssignInput{name, probe.part, probe.slot};
    action.value = compileValue(unit_, names_, value, probe.type);
  }

  void send(Action& action, const Expr& call) {
    if (call.operands.size() != 2 ||
        (call.operands[1].kind != ExprKind::Call && dottedNameOf(call.operands[1]).text.empty())) {
      throw Refusal("write send(part.port, MSG(field=value))");
    }
    // A bare `MSG` is `MSG()`.
    Expr message = call.operands[1];
    if (message.kind != ExprKind::Call)
      message = {.kind = ExprKind::Call, .span = message.span, .name = dottedNameOf(message)};
    const Index declared = findDeclaredType(unit_, message.name);
    const MessageAtPort sent =
        outgoingMessage(unit_.program, names_, pathText(unit_, call.operands[0], Language::Python),
                        declared == kNone ? message.name.text : unit_.type(declared).name, Json::object());
    action.input.action = EmitInput{sent};
    action.value = compileValue(unit_, names_, message, unit_.program.messages[sent.message].type);
  }

  Time pulseLength(const Expr& expr) {
    if (expr.kind == ExprKind::Integer || expr.kind == ExprKind::Float) {
      throw SourceError(expr.span, "a pulse's length needs a unit, as in 20ms");
    }
    return std::min(pythonConstant(unit_, expr, kDuration), kNever);
  }

  void push(Action& action, const Expr& call) {
    const std::vector<Expr>& arguments = call.operands;
    if (arguments.size() != 2 && arguments.size() != 3) {
      throw Refusal("write push(part.name, AMOUNT) for a step, or push(part.name, AMOUNT, 20ms) for a pulse");
    }
    const Time duration = arguments.size() == 2 ? kNever : pulseLength(arguments[2]);
    action.input.action =
        pushInput(unit_.program, names_, pathText(unit_, arguments[0], Language::Python), 0, duration);
    action.value = compileValue(unit_, names_, arguments[1], kFloat64);
  }

  void fault(Action& action, const Expr& call) {
    const FaultKind kind = faultKindNamed(call.name.text);
    const bool hasValue = kind == FaultKind::Stuck && call.operands.size() == 2;
    std::vector<std::string> targets;
    for (const Expr& argument : std::span(call.operands).first(call.operands.size() - (hasValue ? 1 : 0)))
      targets.push_back(pathText(unit_, argument, Language::Python));
    FaultInput input = faultInput(unit_.program, names_, kind, targets);
    if (hasValue) {
      const Expr& written = call.operands[1];
      const bool isBool = written.isName("true") || written.isName("false");
      const Slot held = isBool ? Slot{written.isName("true")} : pythonConstant(unit_, written, input.field.type);
      std::string json;
      ValuePrinter(unit_.program, {}).appendJson(json, isBool ? kBool : input.field.type, &held);
      const Json value = parseJson(json);
      input = faultInput(unit_.program, names_, kind, targets, &value);
    }
    action.input.action = std::move(input);
  }

  Unit& unit_;
  const Names& names_;
  const CheckedCase& checked_;
  TestCase& case_;
  std::set<Time> atTimes_;
  std::vector<Moment> afterLines_;  // windows that open once all the lines of their time have run
};

}  // namespace

void compileTimeline(Unit& unit, const Names& names, const CheckedCase& checked, TestCase& compiled) {
  TimelineCompiler(unit, names, checked, compiled).compile();
}

}  // namespace arche
