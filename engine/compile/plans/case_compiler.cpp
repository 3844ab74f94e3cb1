// A case's `set` lines are handed to `instantiate` as the text of `--set` flags, so that the two cannot differ. Its
// faults are gathered apart from the model's diagnostics, because they are its verdict and not a refusal.
#include "engine/compile/plans/case_compiler.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/instance_pool.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/timeline_compiler.h"
#include "engine/compile/plant/bindings.h"
#include "engine/compile/system/param_uses.h"
#include "engine/syntax/name_forms.h"

namespace arche {
namespace {

using Faults = std::vector<Diagnostic>;

Faults errorsAmong(const Diagnostics& diagnostics) {
  Faults faults = diagnostics.sorted();
  std::erase_if(faults, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Error; });
  return faults;
}

// The errors of `work`. The unit is left with none, so that it can serve the next case.
template <typename Work>
Faults faultsIn(Unit& unit, Work work) {
  unit.diagnostics.attemptWhole(work);
  return errorsAmong(std::exchange(unit.diagnostics, {}));
}

// A setting is read like one from the command line, which knows neither Python's literals nor a string's constant.
std::string valueText(Unit& unit, const CheckedSetting& setting) {
  const std::string& written = setting.text;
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

// Compiles some cases for one system. Those whose set-ups give it the same structure share a Program.
class CaseCompiler {
 public:
  CaseCompiler(const Model& model, std::span<const CheckedCase* const> checked, const Selection& selection)
      : model_(model), checked_(checked), cases_(checked.size()), faults_(checked.size()) {
    // Every set-up comes first, because instances can be compared only until they have the cases' code.
    Unit forConstants = model.unit();
    for (Index index = 0; index < checked.size(); ++index) setUp(index, selection, forConstants);

    for (Index instance = 0; instance < users_.size(); ++instance) {
      Unit& unit = pool_.instances()[instance].unit();
      const Names names(unit.program);
      for (const Index index : users_[instance]) {
        blame(index, faultsIn(unit, [&] { compileTimeline(unit, names, *checked[index], cases_[index]); }));
      }
    }
  }

  // A case that could not be set up has no Program.
  std::vector<TestCase> takeCases(PlantIs plant) {
    for (Index instance = 0; instance < users_.size(); ++instance) {
      Instance owned = std::move(pool_.instances()[instance]);
      Unit& unit = owned.unit();
      std::shared_ptr<const PlantBindings> bindings;
      const bool isBuiltIn = settlePlant(unit, plant);
      if (std::optional<PlantBindings> compiled = plant == PlantIs::Absent ? std::nullopt : compileBindings(unit))
        bindings = std::make_shared<const PlantBindings>(std::move(*compiled));
      for (const Index index : users_[instance]) {
        if (isBuiltIn && bindings) cases_[index].mujoco = wireToMujoco(unit, *bindings, cases_[index].keyframe);
      }
      const auto program = std::make_shared<const Program>(std::move(unit.program));
      for (const Index index : users_[instance]) {
        cases_[index].program = program;
        cases_[index].plant = bindings;
      }
    }
    return std::move(cases_);
  }

  // In the order of the text, and all within the case.
  [[nodiscard]] const Faults& faultsOf(Index index) const { return faults_[index]; }

 private:
  // What came of building one selection: its place in the pool, or why it has none.
  struct Build {
    InstancePool::Entry entry;
    Faults faults;
    ParamUses paramUses;
  };

  void setUp(Index index, Selection selection, Unit& forConstants) {
    const CheckedCase& checked = *checked_[index];
    const CaseDecl& decl = *checked.decl;
    TestCase& compiled = cases_[index] = {checked.plan, checked.id(), decl.title};
    compiled.allowsUnsimulated = decl.allowsUnsimulated;
    compiled.allowsMisses = decl.allowsMisses;
    const auto hasTime = [](const CheckedLine& line) { return line.decl->timing <= LineDecl::Timing::From; };
    for (const CheckedLine& line : checked.lines)
      compiled.length = std::max(compiled.length, hasTime(line) ? line.to : 0);
    compiled.hasOwnLength =
        std::ranges::any_of(checked.lines, hasTime) || (checked.lines.empty() && !compiled.isPlainRun());

    // The case's settings go after those of the command line, since the last one wins.
    if (decl.keyframe) selection.keyframe = decl.keyframe->text;
    compiled.keyframe = selection.keyframe;
    const auto addSettings = [&] {
      for (const CheckedSetting& setting : checked.settings) {
        const std::string& name = compiled.namesSet.emplace_back(pathText(forConstants, setting.target));
        selection.settings.push_back(concat(name, '=', valueText(forConstants, setting)));
      }
    };
    if (blame(index, faultsIn(forConstants, addSettings))) return;

    const Build& build = buildOnce(selection);
    if (blame(index, build.faults)) return;
    compiled.startChanges = build.entry.changes;
    compiled.paramUses = build.paramUses;
    const Program& program = pool_.instances()[build.entry.instance].program();
    if (compiled.isPlainRun()) compiled.id = program.system;
    users_.resize(pool_.instances().size());
    users_[build.entry.instance].push_back(index);
  }

  const Build& buildOnce(const Selection& selection) {
    const auto [known, isNew] = builds_.try_emplace({selection.keyframe, selection.settings});
    Build& build = known->second;
    if (!isNew) return build;
    Instance instance = instantiate(model_, selection);
    build.faults = errorsAmong(instance.unit().diagnostics);
    if (!build.faults.empty()) return build;
    build.paramUses = paramUsesOf(instance.unit());
    build.entry = pool_.add(std::move(instance));
    return build;
  }

  // Makes the first fault the case's problem, and says whether there was one.
  bool blame(Index index, Faults faults) {
    if (faults.empty()) return false;
    // A setting can cause a fault anywhere in the model, but the case is what the user has to change.
    const Span& name = checked_[index]->decl->name.span;
    for (Diagnostic& fault : faults) {
      const auto holdsIt = [&](const CheckedLine& line) {
        return fault.span.begin >= line.decl->span.begin && fault.span.begin < line.decl->span.end;
      };
      const bool isInCase = fault.span.begin >= name.begin || std::ranges::any_of(checked_[index]->lines, holdsIt);
      if (fault.span.file != name.file || !isInCase) fault.span = name;
    }
    TestCase& compiled = cases_[index];
    compiled.problem = concat(placeText(model_.sources(), faults[0].span), ": ", forms_.explain(faults[0].message));
    compiled.moments.clear();
    compiled.reactions.clear();
    compiled.checks.clear();
    faults_[index] = std::move(faults);
    return true;
  }

  const Model& model_;
  std::span<const CheckedCase* const> checked_;
  std::vector<TestCase> cases_;  // beside `checked_`
  std::vector<Faults> faults_;   // likewise
  NameForms forms_{model_.sources()};
  std::map<std::pair<std::string, std::vector<std::string>>, Build> builds_;  // by keyframe and settings
  InstancePool pool_;
  std::vector<std::vector<Index>> users_;  // the cases of each instance in the pool
};

// The imported files that have systems of their own, unless the unit holds one of those systems.
std::set<Index> filesOfOtherSystems(const Unit& unit) {
  std::set<Index> files;
  for (const ComponentInfo& info : unit.components) {
    if (info.decl->kind == ComponentKind::System) files.insert(info.decl->name.span.file);
  }
  files.erase(0);
  files.erase(unit.components[unit.program.parts[0].component].decl->name.span.file);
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

void keepCasesFor(const Unit& unit, std::vector<CheckedCase>& cases) {
  const std::set<Index> others = filesOfOtherSystems(unit);
  std::erase_if(cases, [&](const CheckedCase& checked) { return others.contains(checked.file()); });
}

std::vector<TestCase> compileCases(const Model& model, std::span<const CheckedCase* const> cases,
                                   const Selection& selection, PlantIs plant, std::optional<Time> length) {
  std::vector<TestCase> compiled = CaseCompiler(model, cases, selection).takeCases(plant);
  // A case that cannot be set up still has a system to report on.
  std::shared_ptr<const Program> plain;
  for (TestCase& each : compiled) {
    if (!each.program && !plain)
      plain = std::make_shared<const Program>(instantiate(model, selection).takeProgram().value());
    if (!each.program) each.program = plain;
    if (!each.hasOwnLength) each.length = length.value_or(each.program->duration);
  }
  return compiled;
}

void checkCases(const Model& model, const std::vector<CheckedCase>& cases, Diagnostics& diagnostics) {
  // For each case, the faults that it has with the system that suits it best so far.
  std::vector<std::optional<Faults>> fewest(cases.size());
  const auto suitsOne = [](const std::optional<Faults>& faults) { return faults && faults->empty(); };

  // Each system is tried with the cases that may run with it and are not yet suited.
  for (Selection& system : everySystem(model.unit())) {
    if (std::ranges::all_of(fewest, suitsOne)) break;
    const Instance plain = instantiateOnPlatformIfSound(model, system);
    if (plain.hasErrors()) continue;
    const std::set<Index> others = filesOfOtherSystems(plain.unit());
    std::vector<const CheckedCase*> tried;
    for (Index i = 0; i < cases.size(); ++i) {
      if (!suitsOne(fewest[i]) && !others.contains(cases[i].file())) tried.push_back(&cases[i]);
    }
    const CaseCompiler compiler(model, tried, system);
    for (Index i = 0; i < tried.size(); ++i) {
      std::optional<Faults>& faults = fewest[static_cast<std::size_t>(tried[i] - cases.data())];
      if (!faults || compiler.faultsOf(i).size() < faults->size()) faults = compiler.faultsOf(i);
    }
  }

  diagnostics.attemptWhole([&] {
    for (const std::optional<Faults>& faults : fewest) {
      for (const Diagnostic& fault : faults.value_or(Faults())) diagnostics.error(fault.span, fault.message);
    }
  });
}

}  // namespace arche
