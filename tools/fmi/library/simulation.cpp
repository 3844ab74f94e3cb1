// The run is the one that `archec run` makes when it is given the same things: `--set` for what is set before the first
// step, and for an input after that, `--send` or `--push` at the start of the step.
#include "tools/fmi/library/simulation.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/check/fmu_component.h"
#include "engine/program/stored_form.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

using Role = ExportedVariable::Role;

constexpr std::string_view kStateMark = "arche-fmu-state 1\n";
constexpr Index kSeedReference = 1;

std::string settingOf(const Program& program, const ExportedVariable& variable, const FmiValue& value) {
  std::string text = variable.name + '=';
  const Type& type = program.types[variable.modelType];
  if (type.kind == TypeKind::String) {
    appendJsonString(text, value.text);
    return text;
  }
  const Slot slot = toModel(program, variable, value.slot);
  if (type.kind == TypeKind::Float) return text + floatText(asFloat(slot));
  ValuePrinter(program, {}).appendText(text, variable.modelType, &slot);
  return type.kind == TypeKind::Duration ? text + "ns" : text;
}

}  // namespace

Simulation::Simulation(ExportedModel& model) : model_(&model) {
  for (const ExportedVariable& variable : model.original().variables) {
    if (variable.role != Role::Output) values_.push_back({variable.start, variable.start});
  }
}

void Simulation::refuse(std::string_view what) const {
  constexpr std::array kModes{"before initialization mode", "in initialization mode", "after initialization",
                              "after it has been terminated"};
  throw Refusal(concat("the FMU cannot ", what, ' ', kModes[static_cast<std::size_t>(mode_)]));
}

void Simulation::require(bool isAllowed, std::string_view what) const {
  if (!isAllowed) refuse(what);
}

void Simulation::setStartTime(double time) {
  require(mode_ == Mode::Instantiated, "take a start time");
  if (!std::isfinite(time)) throw Refusal(concat("the start time cannot be ", time));
  startTime_ = time;
}

void Simulation::enterInitialization() {
  require(mode_ == Mode::Instantiated, "enter initialization mode");
  mode_ = Mode::Initializing;
}

void Simulation::exitInitialization(TraceSink* sink) {
  require(mode_ == Mode::Initializing, "leave initialization mode");
  start(sink);
  journal_.add(kStartEntry);
  mode_ = Mode::Stepping;
  // From here on, an input that is set to what it has is no change.
  for (Index reference = 0; reference < values_.size(); ++reference) {
    const ExportedVariable& variable = build_->variables[reference];
    Settable& settable = values_[reference];
    if (variable.role == Role::Source || variable.role == Role::Param) settable.value = variable.start;
    settable = {settable.value, settable.value};
  }
  advance(0, sink);
}

void Simulation::terminate() {
  require(mode_ == Mode::Stepping, "terminate");
  mode_ = Mode::Terminated;
}

// A param that is left at its start value still follows any that it is worked out from. An input is what it was set to.
std::vector<std::string> Simulation::settings() const {
  const Build& original = model_->original();
  std::vector<std::string> settings;
  for (const Role role : {Role::Param, Role::Source}) {
    const bool hasParams = !settings.empty();
    for (Index reference = 0; reference < values_.size(); ++reference) {
      const ExportedVariable& variable = original.variables[reference];
      const Settable& settable = values_[reference];
      if (variable.role == role && (settable.value != variable.start || (hasParams && settable.isSet)))
        settings.push_back(settingOf(original.program, variable, settable.value));
    }
  }
  return settings;
}

void Simulation::start(TraceSink* sink) {
  run_.reset();
  build_ = model_->buildWith(settings());
  const Build& original = model_->original();
  const ExportedVariable& seed = original.variables[kSeedReference];
  const FmiValue& chosen = values_[kSeedReference].value;
  // A Real may not hold the model's own seed exactly.
  run_.emplace(build_->executable, chosen == seed.start
                                       ? original.program.seed
                                       : static_cast<std::uint64_t>(toModel(original.program, seed, chosen.slot)));
  run_->advance(0, sink);
  for (Index reference = 0; reference < values_.size(); ++reference) {
    const ExportedVariable& variable = build_->variables[reference];
    if (variable.port == kNone) continue;
    values_[reference].applied = variable.start;
    pending_.push_back(reference);
  }
  applyInputs(sink);
}

// The fields of one message stand together.
Input Simulation::messageOf(Index reference) const {
  const Program& program = build_->program;
  const std::vector<ExportedVariable>& variables = build_->variables;
  const ExportedVariable& changed = variables[reference];
  const auto isOfMessage = [&](Index other) {
    return other < values_.size() && variables[other].role == Role::Field && variables[other].port == changed.port &&
           variables[other].message == changed.message;
  };
  Literal payload{std::vector<Slot>(program.messages[changed.message].size)};
  while (isOfMessage(reference - 1)) --reference;
  for (; isOfMessage(reference); ++reference) {
    const ExportedVariable& field = variables[reference];
    const FmiValue& value = values_[reference].value;
    if (field.type == FmiType::String) {
      payload.strings.emplace_back(field.inPayload, value.text);
    } else {
      payload.slots[field.inPayload] = toModel(program, field, value.slot);
    }
  }
  return {run_->now(), InjectInput{{changed.port, changed.message, std::move(payload)}}};
}

// Messages go first and then sources, each in the order of the variables, whatever order they were set in.
void Simulation::applyInputs(TraceSink* sink) {
  const std::vector<ExportedVariable>& variables = build_->variables;
  std::ranges::sort(pending_, {},
                    [&](Index reference) { return std::pair(variables[reference].role == Role::Source, reference); });
  const ExportedVariable* lastSent = nullptr;
  for (const Index reference : pending_) {
    const ExportedVariable& variable = variables[reference];
    Settable& input = values_[reference];
    input.isPending = false;
    if (std::exchange(input.applied, input.value) == input.value) continue;
    if (variable.role == Role::Source) {
      const Probe& probe = variable.probe;
      run_->apply({run_->now(), AssignInput{"", probe.part, probe.slot, kFloat64, {{input.value.slot}}}}, sink);
    } else {
      const bool isSent =
          lastSent != nullptr && lastSent->port == variable.port && lastSent->message == variable.message;
      if (isSent || (variable.role == Role::Trigger && input.value.slot == 0)) continue;
      run_->apply(messageOf(reference), sink);
      lastSent = &variable;
    }
    run_->advance(run_->now(), sink);
  }
  pending_.clear();
}

void Simulation::advance(Time time, TraceSink* sink) {
  if (run_->advance(time, sink) == Progress::Ended)
    throw Refusal(concat("an error ended the run at ", timeText(run_->now())));
}

void Simulation::step(double from, double length, TraceSink* sink) {
  require(mode_ == Mode::Stepping, "step");
  // Importers round their times, some of them to a float32.
  constexpr double kRounding = 1e-6;
  if (!(std::fabs(from - time()) <= kRounding * std::max(1.0, std::fabs(from))))
    throw Refusal(concat("a step cannot start at ", from, " s, as the FMU is at ", time(),
                         " s; set an earlier state to go back"));
  const double end = std::round((from - startTime_ + length) * kSecond);
  if (!(length >= 0 && end <= kLongestRun))
    throw Refusal(concat("a step cannot be ", length, " s long; ", kLongestRunRule));
  if (!pending_.empty()) {
    journal_.add(kApplyEntry);
    journal_.add(run_->now());
    applyInputs(sink);
  }
  advance(std::max(run_->now(), static_cast<Time>(end)), sink);
}

const ExportedVariable& Simulation::described(std::uint32_t reference, FmiType type) const {
  const std::vector<ExportedVariable>& variables = model_->original().variables;
  if (reference >= variables.size()) throw Refusal(concat("no variable has the value reference ", reference));
  const ExportedVariable& variable = variables[reference];
  if (variable.type != type)
    throw Refusal(concat('`', variable.name, "` is of the type ", nameOf(variable.type), ", not ", nameOf(type)));
  return variable;
}

void Simulation::set(std::uint32_t reference, FmiType type, const FmiValue& value) {
  const ExportedVariable& variable = described(reference, type);
  if (!variable.isInput() && !variable.isParameter())
    throw Refusal(concat('`', variable.name, "` is no input or parameter"));
  Settable& settable = values_[reference];
  const bool hasStarted = mode_ >= Mode::Stepping;
  if (settable.value == value && (hasStarted || settable.isSet)) return;
  if (hasStarted && (!variable.isInput() || mode_ != Mode::Stepping))
    refuse(concat("take another `", variable.name, '`'));
  if (type != FmiType::String && value != variable.start) toModel(model_->original().program, variable, value.slot);

  journal_.add(Slot{kSetEntry} + reference);
  type == FmiType::String ? journal_.add(value.text) : journal_.add(value.slot);
  settable.value = value;
  settable.isSet = true;
  if (!hasStarted) return run_.reset();
  if (!std::exchange(settable.isPending, true)) pending_.push_back(reference);
}

FmiValue Simulation::read(const ExportedVariable& variable) {
  const Program& program = build_->program;
  if (variable.modelType == kNone) {
    std::string leaves;
    appendLeaves(leaves, program.componentOf(variable.probe.part).machine, run_->leaves(variable.probe.part));
    if (variable.items.empty()) return {0, leaves};
    const auto item = std::ranges::find(variable.items, leaves, &EnumerationItem::name);
    return {item == variable.items.end() ? 0 : item->number};
  }
  const auto [type, slots] = run_->read(variable.probe);
  if (type != variable.modelType)
    throw Refusal(
        concat('`', variable.name, "` has another type in the message that passed last; watch a var instead"));
  return type == kString ? FmiValue{0, run_->values().string(*slots)} : FmiValue{toFmi(program, variable, *slots)};
}

FmiValue Simulation::get(std::uint32_t reference, FmiType type) {
  const Role role = described(reference, type).role;
  if (role == Role::Clock) return {floatSlot(time())};
  if (role != Role::Output) return values_[reference].value;
  if (!run_) start(nullptr);
  return read(build_->variables[reference]);
}

std::string Simulation::serialize() {
  const bool hasStarted = mode_ >= Mode::Stepping;
  Journal head;
  head.add(model_->token());
  head.add(static_cast<Slot>(mode_));
  head.add(floatSlot(startTime_));
  head.add(hasStarted ? run_->now() : 0);
  head.add(hasStarted ? static_cast<Slot>(run_->hash()) : 0);
  const std::string bytes = concat(kStateMark, head.bytes(), journal_.bytes());
  return bytes + checksumOf(bytes);
}

Simulation Simulation::deserialize(ExportedModel& model, std::string_view bytes) {
  const std::string_view covered = bytes.substr(0, bytes.size() - std::min(bytes.size(), kChecksumBytes));
  if (!covered.starts_with(kStateMark) || !bytes.ends_with(checksumOf(covered))) throw JournalReader::damaged();
  JournalReader reader(covered.substr(kStateMark.size()));
  if (reader.text() != model.token()) throw Refusal("this state is of another FMU, or of another export of the model");
  const auto mode = static_cast<Mode>(reader.numberUpTo(static_cast<Slot>(Mode::Terminated)));
  Simulation copy(model);
  copy.setStartTime(asFloat(reader.number()));
  const Time now = reader.numberUpTo(kLongestRun);
  const Slot hash = reader.number();

  copy.enterInitialization();
  while (!reader.isAtEnd()) {
    const Slot entry = reader.numberUpTo(Slot{kSetEntry} + std::ssize(copy.values_) - 1);
    if (entry == kStartEntry) {
      copy.exitInitialization(nullptr);
    } else if (entry == kApplyEntry) {
      copy.require(copy.mode_ == Mode::Stepping, "step");
      const Time time = reader.numberUpTo(now);
      copy.advance(std::max(time, copy.run_->now()), nullptr);
      copy.journal_.add(kApplyEntry);
      copy.journal_.add(time);
      copy.applyInputs(nullptr);
    } else {
      const auto reference = static_cast<Index>(entry - kSetEntry);
      const FmiType type = model.original().variables[reference].type;
      copy.set(reference, type,
               type == FmiType::String ? FmiValue{0, std::string(reader.text())} : FmiValue{reader.number()});
    }
  }
  if ((copy.mode_ == Mode::Stepping) != (mode >= Mode::Stepping)) throw JournalReader::damaged();
  if (mode >= Mode::Stepping) copy.run_->advance(now, nullptr);
  if (mode >= Mode::Stepping && static_cast<Slot>(copy.run_->hash()) != hash)
    throw Refusal("this state was saved by another version of the FMU's library, whose run differs");
  copy.mode_ = mode;
  return copy;
}

}  // namespace arche
