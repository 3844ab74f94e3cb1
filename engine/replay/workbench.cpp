// Inputs are kept as text, since another Program may number its ports in another way.
#include "engine/replay/workbench.h"

#include <algorithm>
#include <utility>

#include "engine/program/stored_form.h"

namespace arche {

void Workbench::load(std::string_view program, std::string_view setup) {
  const auto loaded = std::make_shared<const Program>(readProgramText(program));
  PageSetup read = readSetup(loaded, setup);
  keepInputs();
  RunSpec spec = withKeptInputs(*loaded, read.spec);
  harness_.reset();
  case_ = nullptr;
  program_ = loaded;
  setup_ = std::move(read);
  show(program_, std::move(spec), setup_.paramUses);
}

void Workbench::keepInputs() {
  if (!timeline_ || timeline_->isRecording()) return;
  keptInputs_ = writeSavedInputs(*shown_, {timeline_->spec().inputs, timeline_->spec().chance});
  keptEnd_ = timeline_->spec().end;
}

RunSpec Workbench::withKeptInputs(const Program& program, RunSpec spec) const {
  if (keptInputs_.empty()) return spec;
  SavedInputs saved = readSavedInputs(program, Names(program), keptInputs_);
  spec.inputs = std::move(saved.inputs);
  spec.chance = saved.chance;
  spec.end = keptEnd_;
  return spec;
}

void Workbench::show(const std::shared_ptr<const Program>& program, RunSpec spec, const ParamUses& uses) {
  timeline_ = std::make_unique<Timeline>(*program, std::move(spec));
  shown_ = program;
  shownUses_ = &uses;
  if (comparison_) comparison_->forgetPresent();
}

void Workbench::showModel(const Variation& variation) {
  if (setup_.spec.isRecording) throw Refusal("this page holds a recording, and cannot run the model without it");
  keepInputs();
  RunSpec spec = withKeptInputs(*program_, setup_.spec);
  spec.seed = variation.seed;
  tune(*program_, setup_.paramUses, variation.settings, spec.startChanges);
  show(program_, std::move(spec), setup_.paramUses);
}

void Workbench::beginCase(Index row, const Variation& variation) {
  const TestCase& chosen = setup_.cases.at(row);
  const Program& program = *chosen.program;
  std::unique_ptr<Harness> harness;
  if (chosen.problem.empty()) {
    const SavedInputs given =
        setup_.caseInputs.empty() ? SavedInputs() : readSavedInputs(program, Names(program), setup_.caseInputs);
    RunSpec spec = specOf(chosen, variation.seed, given);
    // The case's own `set` lines win.
    std::vector<std::string> settings = variation.settings;
    std::erase_if(settings, [&](const std::string& setting) {
      return std::ranges::any_of(chosen.namesSet,
                                 [&](const std::string& name) { return name == nameInSetting(setting); });
    });
    tune(program, chosen.paramUses, settings, spec.startChanges);
    harness =
        std::make_unique<Harness>(program, std::move(spec), Participants{.testCase = &chosen, .keepsRecording = true});
  }
  harness_ = std::move(harness);
  case_ = &chosen;
  caseSeed_ = variation.seed;
}

CaseResult Workbench::caseResult() const {
  return harness_ ? *harness_->caseResult() : CaseResult{case_, caseSeed_, {case_->problem}};
}

void Workbench::showCase() {
  if (!harness_) throw Refusal(case_->problem);
  keepInputs();
  show(case_->program, harness_->recording(), case_->paramUses);
}

}  // namespace arche
