// Each `do` becomes an input with its value left open, and each `expect` a window, which may last no time. So the judge
// has one way to act and one way to check.
#include "engine/compile/plans/timeline_compiler.h"

#include <algorithm>
#include <set>

#include "engine/base/json.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/expression_compiler.h"
#include "engine/compile/plans/targets.h"

namespace arche {
namespace {

Expectation expectationOf(const LineDecl& line) {
  if (line.timing == LineDecl::Timing::Throughout) return Expectation::Invariant;
  if (line.kind == LineDecl::Kind::ExpectAlways) return Expectation::Always;
  if (line.kind == LineDecl::Kind::ExpectNever) return Expectation::Never;
  return line.timing == LineDecl::Timing::Within ? Expectation::Within : Expectation::At;
}

class TimelineCompiler {
 public:
  TimelineCompiler(Unit& unit, const Names& names, const CheckedCase& checked, TestCase& compiled)
      : unit_(unit), names_(names), finder_(unit, names, 0), checked_(checked), case_(compiled) {}

  void compile() {
    for (const CheckedLine& line : checked_.lines) {
      if (line.decl->timing == LineDecl::Timing::At) atTimes_.insert(line.to);
    }
    for (const CheckedLine& line : checked_.lines) {
      ++order_;
      unit_.diagnostics.attempt([&] {
        for (const PythonExpression* code : {&line.decl->trigger, &line.decl->code}) {
          if (code->unsupported) throw cannotUse(*code->unsupported);
        }
        refusingAt(line.decl->codeSpan, [&] { line.decl->isAction() ? addAction(line) : addCheck(line); });
      });
    }
    // The sort is stable, so the lines of one time stay in the order written.
    case_.moments.insert(case_.moments.end(), afterLines_.begin(), afterLines_.end());
    std::ranges::stable_sort(case_.moments, {}, &Moment::time);
  }

 private:
  void addCheck(const CheckedLine& line) {
    const LineDecl& decl = *line.decl;
    const bool isAt = decl.timing == LineDecl::Timing::At;
    Check check{oneLine(unit_.sources, decl.span) + line.turn,
                placeText(unit_.sources, decl.span),
                expectationOf(decl),
                line.from,
                line.to,
                decl.name.text + line.turn,
                oneLine(unit_.sources, decl.codeSpan),
                compileValue(unit_, names_, decl.code.expr, kBool)};
    if (check.kind == Expectation::Invariant) return case_.checks.push_back(std::move(check));

    // `at T expect always:` and `never:` look back, as far as the `at` that comes before T in time.
    if (isAt && check.kind != Expectation::At) {
      const auto own = atTimes_.find(line.to);
      check.from = own == atTimes_.begin() ? 0 : *std::prev(own);
    }

    // Every check is settled when its window closes. Only one that lasts some time needs opening.
    const Index index = sizeOf(case_.checks);
    if (check.from < check.to)
      (isAt ? afterLines_ : case_.moments)
          .push_back({check.from, Moment::Kind::OpenWindow, index, isAt ? kNone : order_});
    case_.moments.push_back({check.to, Moment::Kind::CloseWindow, index, order_});
    case_.checks.push_back(std::move(check));
  }

  void addAction(const CheckedLine& line) {
    Action action{oneLine(unit_.sources, line.decl->span) + line.turn, placeText(unit_.sources, line.decl->span)};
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
    const Index index = sizeOf(case_.actions);
    if (line.decl->isReaction()) {
      const bool hasTrigger = line.decl->timing == LineDecl::Timing::Whenever;
      case_.reactions.push_back(
          {index, order_, line.to,
           hasTrigger ? compileValue(unit_, names_, line.decl->trigger.expr, kBool) : PlanExpression()});
    } else {
      case_.moments.push_back({line.to, Moment::Kind::Act, index, order_});
    }
    case_.actions.push_back(std::move(action));
  }

  // Gives the action an input for each thing that the paths may name together, and the expression that chooses one.
  template <typename MakeInput>
  void aim(Action& action, std::span<const Expr> paths, MakeInput makeInput) {
    std::vector<Targets> targets;
    std::optional<Expr> choice;
    std::uint64_t count = 1;
    for (const Expr& path : paths) {
      targets.push_back(finder_.find(path, TargetFinder::ArraysOfValues::AreExpanded).value());
      count *= targets.back().names.size();
      if (count > limits::kCaseLines)
        throw SourceError(path.span,
                          concat("this may act on more than ", limits::kCaseLines, " things; that is the limit"));
      for (const Targets::Dimension& dimension : targets.back().dimensions) choice = extended(choice, dimension);
    }
    if (choice) action.choice = compileValue(unit_, names_, *choice, kInt64);
    std::vector<std::string> names(paths.size());
    for (std::uint64_t number = 0; number < count; ++number) {
      std::uint64_t rest = number;
      for (std::size_t i = paths.size(); i-- > 0; rest /= targets[i].names.size())
        names[i] = targets[i].names[rest % targets[i].names.size()];
      action.inputs.push_back({0, makeInput(names)});
    }
  }

  // `outer * length + [0, 1, …][index]`, so that Python's own rules check the index and count it from the end.
  static Expr extended(const std::optional<Expr>& outer, const Targets::Dimension& dimension) {
    const Span& span = dimension.index->span;
    std::vector<Expr> all;
    all.reserve(dimension.length);
    for (Index i = 0; i < dimension.length; ++i) all.push_back(integerAt(span, i));
    Expr inner =
        nodeAt(span, ExprKind::Element, "", {nodeAt(span, ExprKind::Array, "", std::move(all)), *dimension.index});
    if (!outer) return inner;
    Expr scaled = nodeAt(span, ExprKind::Binary, "*", {*outer, integerAt(span, dimension.length)});
    scaled.op = Operator::Multiply;
    return nodeAt(span, ExprKind::Binary, "+", {std::move(scaled), std::move(inner)});
  }

  void assign(Action& action, const LineDecl& line) {
    Index type = kNone;
    aim(action, {&line.target, 1}, [&](const std::vector<std::string>& names) {
      const AssignInput input =
          refusingAt(line.target.span, [&] { return assignInput(unit_.program, names_, names[0]); });
      if (type != kNone && type != input.type)
        throw SourceError(line.target.span, "these differ in type from part to part; use a constant index");
      type = input.type;
      return input;
    });
    // `x += 1` is compiled as `x = x + 1`.
    Expr value = line.code.expr;
    if (line.op) {
      Expr update{.kind = ExprKind::Binary, .op = *line.op, .span = line.codeSpan, .name = {"=", line.codeSpan}};
      update.adopt(line.target);
      update.adopt(std::move(value));
      value = std::move(update);
    }

    action.value = compileValue(unit_, names_, value, type);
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
    const std::string name = declared == kNone ? message.name.text : unit_.type(declared).name;
    aim(action, std::span(call.operands).first(1), [&](const std::vector<std::string>& ports) -> InputAction {
      const Program& program = unit_.program;
      if (program.definitionOf(names_.port(ports[0])).isInput)
        return injectInput(program, names_, ports[0], name, Json::object());
      return EmitInput{outgoingMessage(program, names_, ports[0], name, Json::object())};
    });
    action.value = compileValue(unit_, names_, message, unit_.program.messages[names_.message(name)].type);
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
    aim(action, std::span(arguments).first(1),
        [&](const std::vector<std::string>& names) { return pushInput(unit_.program, names_, names[0], 0, duration); });
    action.value = compileValue(unit_, names_, arguments[1], kFloat64);
  }

  void fault(Action& action, const Expr& call) {
    const FaultKind kind = faultKindNamed(call.name.text);
    const bool hasValue = kind == FaultKind::Stuck && call.operands.size() == 2;
    aim(action, std::span(call.operands).first(call.operands.size() - (hasValue ? 1 : 0)),
        [&](const std::vector<std::string>& targets) {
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
          return input;
        });
  }

  Unit& unit_;
  const Names& names_;
  TargetFinder finder_;
  const CheckedCase& checked_;
  TestCase& case_;
  std::set<Time> atTimes_;
  Index order_ = 0;                 // of the line at hand
  std::vector<Moment> afterLines_;  // windows that open once all the lines of their time have run
};

}  // namespace

void compileTimeline(Unit& unit, const Names& names, const CheckedCase& checked, TestCase& compiled) {
  TimelineCompiler(unit, names, checked, compiled).compile();
}

}  // namespace arche
