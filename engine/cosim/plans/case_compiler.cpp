#include "engine/cosim/plans/case_compiler.h"

#include <algorithm>
#include <map>

#include "engine/compile/declarations.h"
#include "engine/cosim/paths.h"
#include "engine/cosim/plans/expression_compiler.h"
#include "engine/program/json.h"
#include "engine/program/text.h"

namespace arche {
namespace {

// Gives the text of the error, if there is one.
template <typename Work>
std::string problemIn(Unit& unit, const CaseDecl& decl, Work work) {
  Diagnostics kept = std::exchange(unit.diagnostics, {});
  try {
    unit.diagnostics.attempt(work);
  } catch (const GiveUp&) {  // NOLINT(bugprone-empty-catch): the diagnostics say why
  }
  for (const Diagnostic& diagnostic : std::exchange(unit.diagnostics, std::move(kept)).sorted()) {
    if (diagnostic.severity != Severity::Error) continue;
    const bool isInCase = diagnostic.span.file == decl.name.span.file && diagnostic.span.begin >= decl.name.span.begin;
    return concat(placeText(unit.sources, isInCase ? diagnostic.span : decl.name.span), ": ", diagnostic.message);
  }
  return "";
}

// A setting is read like one from the command line, which knows neither Python's literals nor a string's constant.
std::string settingText(Unit& unit, const SettingDecl& setting) {
  const std::string written(unit.sources.text(setting.value));
  std::string value = written == "True" ? "true" : (written == "False" ? "false" : written);
  std::optional<std::string> text;
  if (written.starts_with('\'')) {
    const Expr literal = parsePythonExpression(unit.sources, setting.value, PythonText::InModel).expr;
    if (literal.kind == ExprKind::String) text = literal.name.text;
  } else if (const Constant* constant = findConstant(unit, {written, setting.value});
             constant != nullptr && constant->type == kString) {
    text = unit.program.strings[static_cast<Index>(constant->slots[0])];
  }
  if (text) {
    value.clear();
    appendJsonString(value, *text);
  }
  return concat(pathText(unit, setting.target), '=', value);
}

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

class TimelineCompiler {
 public:
  TimelineCompiler(Unit& unit, const Names& names, const CaseDecl& decl, TestCase& compiled)
      : unit_(unit), names_(names), decl_(decl), case_(compiled) {}

  void compile() {
    for (const LineDecl& line : decl_.lines) {
      if (line.isAt) atTimes_.insert(line.to);
    }
    for (const LineDecl& line : decl_.lines) {
      if (line.code.unsupported) throw cannotUse(*line.code.unsupported);
      refusingAt(line.codeSpan, [&] { line.kind == LineDecl::Kind::Expect ? addCheck(line) : addAction(line); });
    }
    case_.moments.insert(case_.moments.end(), afterLines_.begin(), afterLines_.end());
    std::ranges::stable_sort(case_.moments, {}, &Moment::time);
  }

 private:
  [[nodiscard]] LineText textOf(const LineDecl& line) const {
    return {compactText(unit_.sources, line.span), placeText(unit_.sources, line.span)};
  }

  void addCheck(const LineDecl& line) {
    Check check{textOf(line),
                line.expectation,
                line.from,
                line.to,
                compactText(unit_.sources, line.codeSpan),
                compileValue(unit_, names_, line.code.expr, kBool)};
    const Index index = sizeOf(case_.checks);
    if (line.isAt && line.expectation != Expectation::At) {
      const auto own = atTimes_.find(line.to);
      check.from = own == atTimes_.begin() ? 0 : *std::prev(own);
    }
    if (check.from < check.to) {
      (line.isAt ? afterLines_ : case_.moments).push_back({check.from, Moment::Kind::OpenWindow, index});
    }
    case_.moments.push_back({check.to, Moment::Kind::CloseWindow, index});
    case_.checks.push_back(std::move(check));
  }

  void addAction(const LineDecl& line) {
    Action action{textOf(line)};
    const Expr& code = line.code.expr;
    if (line.kind == LineDecl::Kind::Assign) {
      assign(action, line);
    } else if (code.kind != ExprKind::Call) {
      throw Refusal("a `do` line makes one call; end it after the `)`");
    } else {
      code.name.text == "send" ? send(action, code) : push(action, code);
    }
    action.input.time = line.to;
    case_.moments.push_back({line.to, Moment::Kind::Act, sizeOf(case_.actions)});
    case_.actions.push_back(std::move(action));
  }

  void assign(Action& action, const LineDecl& line) {
    Input& input = action.input;
    input.kind = Input::Kind::Assign;
    input.name = pathText(unit_, line.target);
    input.probe = refusingAt(line.target.span, [&] { return names_.probe(input.name); });
    if (input.probe.kind != Probe::Kind::Var) {
      const bool canBeSet = input.probe.kind == Probe::Kind::Param || input.probe.kind == Probe::Kind::Continuous;
      throw SourceError(line.target.span,
                        concat('`', input.name, "` is not a var, so it cannot be assigned during a run; ",
                               canBeSet ? "give it a first value with `set`" : "send a message instead"));
    }
    Expr value = line.code.expr;
    if (line.op) {
      Expr update{.kind = ExprKind::Binary, .op = *line.op, .span = line.codeSpan, .name = {"=", line.codeSpan}};
      update.adopt(line.target);
      update.adopt(std::move(value));
      value = std::move(update);
    }
    action.value = compileValue(unit_, names_, value, input.probe.type);
  }

  void send(Action& action, const Expr& call) {
    if (call.operands.size() != 2 ||
        (call.operands[1].kind != ExprKind::Call && call.operands[1].kind != ExprKind::Name)) {
      throw Refusal("write send(part.port, MSG(field=value))");
    }
    Expr message = call.operands[1];
    message.kind = ExprKind::Call;
    action.input = messageInput(unit_.program, names_, Input::Kind::Emit, 0,
                                pathText(unit_, call.operands[0], Language::Python), message.name.text, Json::object());
    action.value = compileValue(unit_, names_, message, unit_.program.messages[action.input.message].type);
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
    action.input = pushInput(unit_.program, names_, 0, pathText(unit_, arguments[0], Language::Python), 0, duration);
    action.value = compileValue(unit_, names_, arguments[1], kFloat64);
  }

  Unit& unit_;
  const Names& names_;
  const CaseDecl& decl_;
  TestCase& case_;
  std::set<Time> atTimes_;
  std::vector<Moment> afterLines_;  // windows that open once all the lines of their time have run
};

// The cases that have one set-up, and so share one Program.
struct Group {
  Selection selection;
  std::vector<Index> cases;
};

void compileGroup(Model& model, const Group& group, std::span<const CaseDecl* const> decls,
                  std::vector<TestCase>& cases) {
  Unit& unit = model.unit();
  std::optional<Program> built;
  for (const Index index : group.cases) {
    if (!built) cases[index].problem = problemIn(unit, *decls[index], [&] { built = model.build(group.selection); });
  }
  if (!built) return;
  const Names names(*built);
  for (const Index index : group.cases) {
    TestCase& compiled = cases[index];
    compiled.problem =
        problemIn(unit, *decls[index], [&] { TimelineCompiler(unit, names, *decls[index], compiled).compile(); });
    if (!compiled.problem.empty()) compiled.moments.clear();
  }
  // This copy has the cases' code too.
  const auto program = std::make_shared<const Program>(unit.program);
  for (const Index index : group.cases) cases[index].program = program;
}

}  // namespace

void keepCasesFor(Model& model, const Program& program, std::vector<CaseDecl>& cases) {
  const Unit& unit = model.unit();
  std::set<Index> filesOfOthers;
  for (const ComponentInfo& info : unit.components) {
    if (info.decl->kind == ComponentKind::System) filesOfOthers.insert(info.decl->name.span.file);
  }
  filesOfOthers.erase(0);
  filesOfOthers.erase(unit.components[program.parts[0].component].decl->name.span.file);
  std::erase_if(cases, [&](const CaseDecl& decl) { return filesOfOthers.contains(decl.name.span.file); });
}

std::vector<TestCase> compileCases(Model& model, std::span<const CaseDecl* const> decls, const Selection& selection) {
  std::vector<TestCase> cases;
  std::map<std::pair<std::string, std::vector<std::string>>, Group> groups;
  for (const CaseDecl* decl : decls) {
    TestCase& compiled = cases.emplace_back(TestCase{decl->plan, decl->name.text, decl->title});
    for (const LineDecl& line : decl->lines) compiled.length = std::max(compiled.length, line.to);
    Selection own = selection;
    compiled.keyframe = own.keyframe = decl->keyframe ? decl->keyframe->text : selection.keyframe;
    compiled.problem = problemIn(model.unit(), *decl, [&] {
      for (const SettingDecl& setting : decl->settings) own.settings.push_back(settingText(model.unit(), setting));
    });
    if (!compiled.problem.empty()) continue;
    groups.try_emplace({own.keyframe, own.settings}, Group{own}).first->second.cases.push_back(sizeOf(cases) - 1);
  }
  for (const auto& entry : groups) compileGroup(model, entry.second, decls, cases);

  // A case that cannot be set up still has a system to report on.
  std::shared_ptr<const Program> plain;
  for (TestCase& compiled : cases) {
    if (compiled.program) continue;
    if (!plain) plain = std::make_shared<const Program>(model.build(selection).value());
    compiled.program = plain;
  }
  return cases;
}

}  // namespace arche
