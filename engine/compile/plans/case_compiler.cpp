#include "engine/compile/plans/case_compiler.h"

#include <algorithm>
#include <map>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/expression_compiler.h"
#include "engine/syntax/name_forms.h"

namespace arche {
namespace {

using Faults = std::vector<Diagnostic>;

// The errors of `work`, which are kept out of the model's diagnostics.
template <typename Work>
Faults faultsIn(Unit& unit, Work work) {
  Diagnostics kept = std::exchange(unit.diagnostics, {});
  try {
    unit.diagnostics.attempt(work);
  } catch (const GiveUp&) {  // NOLINT(bugprone-empty-catch): the diagnostics say why
  }
  Faults faults = std::exchange(unit.diagnostics, std::move(kept)).sorted();
  std::erase_if(faults, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Error; });
  return faults;
}

// A setting is read like one from the command line, which knows neither Python's literals nor a string's constant.
std::string valueText(Unit& unit, const SettingDecl& setting) {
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
  return value;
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

Expectation expectationOf(const LineDecl& line) {
  if (line.kind == LineDecl::Kind::ExpectAlways) return Expectation::Always;
  if (line.kind == LineDecl::Kind::ExpectNever) return Expectation::Never;
  return line.timing == LineDecl::Timing::Within ? Expectation::Within : Expectation::At;
}

class TimelineCompiler {
 public:
  TimelineCompiler(Unit& unit, const Names& names, const CheckedCase& decl, TestCase& compiled)
      : unit_(unit), names_(names), decl_(decl), case_(compiled) {}

  void compile() {
    for (const CheckedLine& line : decl_.lines) {
      if (line.decl->timing == LineDecl::Timing::At) atTimes_.insert(line.to);
    }
    for (const CheckedLine& line : decl_.lines) {
      unit_.diagnostics.attempt([&] {
        if (line.decl->code.unsupported) throw cannotUse(*line.decl->code.unsupported);
        refusingAt(line.decl->codeSpan, [&] { line.decl->isAction() ? addAction(line) : addCheck(line); });
      });
    }
    case_.moments.insert(case_.moments.end(), afterLines_.begin(), afterLines_.end());
    std::ranges::stable_sort(case_.moments, {}, &Moment::time);
  }

 private:
  [[nodiscard]] LineText textOf(const CheckedLine& line) const {
    return {compactText(unit_.sources, line.decl->span), placeText(unit_.sources, line.decl->span)};
  }

  void addCheck(const CheckedLine& line) {
    Check check{textOf(line),
                expectationOf(*line.decl),
                line.from,
                line.to,
                compactText(unit_.sources, line.decl->codeSpan),
                compileValue(unit_, names_, line.decl->code.expr, kBool)};
    const Index index = sizeOf(case_.checks);
    if (line.decl->timing == LineDecl::Timing::At && expectationOf(*line.decl) != Expectation::At) {
      const auto own = atTimes_.find(line.to);
      check.from = own == atTimes_.begin() ? 0 : *std::prev(own);
    }
    if (check.from < check.to) {
      check.onlyPart = onlyPartRead(check.condition);
      (line.decl->timing == LineDecl::Timing::At ? afterLines_ : case_.moments)
          .push_back({check.from, Moment::Kind::OpenWindow, index});
    }
    case_.moments.push_back({check.to, Moment::Kind::CloseWindow, index});
    case_.checks.push_back(std::move(check));
  }

  void addAction(const CheckedLine& line) {
    Action action{textOf(line)};
    const Expr& code = line.decl->code.expr;
    if (line.decl->kind == LineDecl::Kind::Assign) {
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

  void assign(Action& action, const CheckedLine& line) {
    const std::string name = pathText(unit_, line.decl->target);
    const Probe probe = refusingAt(line.decl->target.span, [&] { return names_.probe(name); });
    if (probe.kind != Probe::Kind::Var) {
      const bool canBeSet = probe.kind == Probe::Kind::Param || probe.kind == Probe::Kind::Continuous;
      throw SourceError(line.decl->target.span,
                        concat('`', name, "` is not a var, so it cannot be assigned during a run; ",
                               canBeSet ? "give it a first value with `set`" : "send a message instead"));
    }
    Expr value = line.decl->code.expr;
    if (line.decl->op) {
      Expr update{.kind = ExprKind::Binary,
                  .op = *line.decl->op,
                  .span = line.decl->codeSpan,
                  .name = {"=", line.decl->codeSpan}};
      update.adopt(line.decl->target);
      update.adopt(std::move(value));
      value = std::move(update);
    }
    action.input.action = AssignInput{name, probe.part, probe.slot};
    action.value = compileValue(unit_, names_, value, probe.type);
  }

  void send(Action& action, const Expr& call) {
    if (call.operands.size() != 2 ||
        (call.operands[1].kind != ExprKind::Call && call.operands[1].kind != ExprKind::Name)) {
      throw Refusal("write send(part.port, MSG(field=value))");
    }
    Expr message = call.operands[1];
    message.kind = ExprKind::Call;
    const MessageAtPort sent = outgoingMessage(
        unit_.program, names_, pathText(unit_, call.operands[0], Language::Python), message.name.text, Json::object());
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

  Unit& unit_;
  const Names& names_;
  const CheckedCase& decl_;
  TestCase& case_;
  std::set<Time> atTimes_;
  std::vector<Moment> afterLines_;  // windows that open once all the lines of their time have run
};

// Builds one Program for each set-up, which the cases that have it share.
class CaseCompiler {
 public:
  CaseCompiler(Model& model, std::span<const CheckedCase* const> decls, const Selection& selection, PlantIs plant)
      : model_(model), unit_(model.unit()), decls_(decls), plant_(plant), faults_(decls.size()) {
    for (Index index = 0; index < decls.size(); ++index) addCase(index, selection);
    for (const auto& entry : groups_) compileGroup(entry.second);
  }

  std::vector<TestCase> takeCases() { return std::move(cases_); }
  // In the order of the text, and all within the case.
  [[nodiscard]] const Faults& faultsOf(Index index) const { return faults_[index]; }

 private:
  struct Group {
    Selection selection;
    std::vector<Index> cases;
  };

  // Says whether `work` found nothing wrong with the case.
  template <typename Work>
  bool attempt(Index index, Work work) {
    const Span& name = decls_[index]->decl->name.span;
    Faults& faults = faults_[index] = faultsIn(unit_, work);
    for (Diagnostic& fault : faults) {
      if (fault.span.file != name.file || fault.span.begin < name.begin) fault.span = name;
    }
    if (faults.empty()) return true;
    cases_[index].problem = concat(placeText(unit_.sources, faults[0].span), ": ", forms_.explain(faults[0].message));
    cases_[index].moments.clear();
    return false;
  }

  void addCase(Index index, Selection selection) {
    const CheckedCase& checked = *decls_[index];
    const CaseDecl& decl = *checked.decl;
    TestCase& compiled = cases_.emplace_back(TestCase{checked.plan, decl.name.text, decl.title});
    compiled.allowsUnsimulated = decl.allowsUnsimulated;
    for (const CheckedLine& line : checked.lines) compiled.length = std::max(compiled.length, line.to);
    if (decl.keyframe) selection.keyframe = decl.keyframe->text;
    compiled.keyframe = selection.keyframe;
    const auto addSettings = [&] {
      for (const SettingDecl& setting : decl.settings) {
        const std::string& name = compiled.namesSet.emplace_back(pathText(unit_, setting.target));
        selection.settings.push_back(concat(name, '=', valueText(unit_, setting)));
      }
    };
    if (!attempt(index, addSettings)) return;
    groups_.try_emplace({selection.keyframe, selection.settings}, Group{selection})
        .first->second.cases.push_back(index);
  }

  void compileGroup(const Group& group) {
    std::optional<Program> built;
    for (const Index index : group.cases) {
      if (!built) attempt(index, [&] { built = model_.build(group.selection); });
    }
    if (!built) return;
    const Names names(*built);
    for (const Index index : group.cases) {
      attempt(index, [&] { TimelineCompiler(unit_, names, *decls_[index], cases_[index]).compile(); });
    }
    // This copy has the cases' code too.
    const auto program = std::make_shared<Program>(unit_.program);
    if (plant_ == PlantIs::Absent) listAbsentPlant(unit_, *program);
    for (const Index index : group.cases) cases_[index].program = program;
  }

  Model& model_;
  Unit& unit_;
  std::span<const CheckedCase* const> decls_;
  PlantIs plant_;
  NameForms forms_{unit_.sources};
  std::vector<TestCase> cases_;
  std::vector<Faults> faults_;  // beside the cases
  std::map<std::pair<std::string, std::vector<std::string>>, Group> groups_;
};

// The imported files that have systems of their own, unless `program` was built from one of those.
std::set<Index> filesOfOtherSystems(const Unit& unit, const Program& program) {
  std::set<Index> files;
  for (const ComponentInfo& info : unit.components) {
    if (info.decl->kind == ComponentKind::System) files.insert(info.decl->name.span.file);
  }
  files.erase(0);
  files.erase(unit.components[program.parts[0].component].decl->name.span.file);
  return files;
}

// The system that runs when none is named comes first.
std::vector<Selection> everySystem(const Unit& unit) {
  std::vector<Selection> systems;
  for (const ComponentInfo& info : unit.components) {
    if (info.decl->kind == ComponentKind::System) systems.push_back({info.decl->name.text});
  }
  if (systems.size() > 1) systems.insert(systems.begin(), Selection{});
  return systems;
}

}  // namespace

void keepCasesFor(Model& model, const Program& program, std::vector<CheckedCase>& cases) {
  const std::set<Index> others = filesOfOtherSystems(model.unit(), program);
  std::erase_if(cases, [&](const CheckedCase& decl) { return others.contains(decl.file()); });
}

std::vector<TestCase> compileCases(Model& model, std::span<const CheckedCase* const> decls, const Selection& selection,
                                   PlantIs plant) {
  std::vector<TestCase> cases = CaseCompiler(model, decls, selection, plant).takeCases();
  // A case that cannot be set up still has a system to report on.
  std::shared_ptr<const Program> plain;
  for (TestCase& compiled : cases) {
    if (compiled.program) continue;
    if (!plain) plain = std::make_shared<const Program>(model.build(selection).value());
    compiled.program = plain;
  }
  return cases;
}

void checkCases(Model& model, const std::vector<CheckedCase>& cases) {
  Unit& unit = model.unit();
  // For each case, the faults that it has with the system that suits it best so far.
  std::vector<std::optional<Faults>> fewest(cases.size());
  const auto suitsOne = [](const std::optional<Faults>& faults) { return faults && faults->empty(); };
  for (const Selection& system : everySystem(unit)) {
    if (std::ranges::all_of(fewest, suitsOne)) break;
    std::optional<Program> program;
    faultsIn(unit, [&] { program = model.build(system); });
    if (!program) continue;
    const std::set<Index> others = filesOfOtherSystems(unit, *program);
    std::vector<const CheckedCase*> tried;
    for (Index i = 0; i < cases.size(); ++i) {
      if (!suitsOne(fewest[i]) && !others.contains(cases[i].file())) tried.push_back(&cases[i]);
    }
    const CaseCompiler compiler(model, tried, system, PlantIs::Present);
    for (Index i = 0; i < tried.size(); ++i) {
      std::optional<Faults>& faults = fewest[static_cast<std::size_t>(tried[i] - cases.data())];
      if (!faults || compiler.faultsOf(i).size() < faults->size()) faults = compiler.faultsOf(i);
    }
  }
  try {
    for (const std::optional<Faults>& faults : fewest) {
      for (const Diagnostic& fault : faults.value_or(Faults())) unit.diagnostics.error(fault.span, fault.message);
    }
  } catch (const GiveUp&) {  // NOLINT(bugprone-empty-catch): the diagnostics say why
  }
}

}  // namespace arche
