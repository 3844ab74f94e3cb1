#include "tools/fmi/library/fmu_instance.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/program/unsimulated.h"
#include "engine/run/trace_printing.h"

namespace arche {

FmuInstance* FmuInstance::make(const char* token, const std::string& resources, bool logsEvents, const FmuLogger& log) {
  const PlainEnvironment environment;
  try {
    std::unique_ptr<FmuInstance> instance(new FmuInstance(token == nullptr ? "" : token, resources, log));
    instance->logsEvents_ = logsEvents;
    const Program& program = instance->model_.original().program;
    for (const Index thing : program.listedUnsimulated)
      instance->log(LogCategory::Warning, unsimulatedLine(program, thing));
    return instance.release();
  } catch (const std::exception& failure) {
    log(kFmuError, nameOf(LogCategory::Error), failure.what());
    return nullptr;
  }
}

// Warnings and errors are always logged, since they may say that a result is wrong.
void FmuInstance::setLogging(bool isOn, std::span<const char* const> categories) {
  for (const std::string_view name : categories) {
    if (std::ranges::count(kLogCategories, name, &LogCategoryText::name) == 0)
      throw Refusal(concat("there is no log category `", name, '`'));
  }
  if (categories.empty() || std::ranges::count(categories, std::string_view(nameOf(LogCategory::Events))) > 0)
    logsEvents_ = isOn;
}

std::string FmuInstance::wellFormed(const char* text) {
  std::string result;
  for (std::string_view rest = text == nullptr ? "" : text; !rest.empty();)
    appendCharacter(result, takeCharacter(rest).value_or(kReplacementCharacter));
  return result;
}

void FmuInstance::log(LogCategory category, const std::string& message) {
  constexpr std::array kStatuses{kFmuOk, kFmuWarning, kFmuError};
  log_(kStatuses[static_cast<std::size_t>(category)], nameOf(category), message);
}

void FmuInstance::write(const TraceEvent& event) {
  const TraceKind kind = event.kind();
  const bool isTrouble = kind == TraceKind::Note || kind == TraceKind::Error || kind == TraceKind::Deadline;
  if (!isTrouble && !logsEvents_) return;
  if (isTrouble) status_ = kFmuWarning;
  std::string line;
  appendTraceLine(line, simulation_->run().program(), simulation_->run().values(), event);
  log(isTrouble ? LogCategory::Warning : LogCategory::Events, std::string(trimmed(line)));
}

Simulation& FmuInstance::stateAt(void* state) {
  const auto found = states_.find(state);
  if (found == states_.end()) throw Refusal("this is no state of this instance; serialise one to pass it to another");
  return **found->second;
}

void FmuInstance::keep(Simulation saved, void** state) {
  if (const auto found = states_.find(*state); found != states_.end())
    return void(found->second->emplace(std::move(saved)));
  auto kept = std::make_unique<std::optional<Simulation>>(std::move(saved));
  *state = kept.get();
  states_.emplace(*state, std::move(kept));
}

void FmuInstance::getState(void** state) { keep(*simulation_, state); }

void FmuInstance::setState(void* state) { simulation_.emplace(stateAt(state)); }

void FmuInstance::freeState(void** state) {
  if (state != nullptr) states_.erase(std::exchange(*state, nullptr));
}

std::size_t FmuInstance::serializedSize(void* state) { return stateAt(state).serialize().size(); }

void FmuInstance::serialize(void* state, std::span<char> bytes) {
  const std::string serialized = stateAt(state).serialize();
  if (bytes.size() < serialized.size()) throw Refusal(concat("this state needs ", serialized.size(), " bytes"));
  std::ranges::copy(serialized, bytes.begin());
}

void FmuInstance::deserialize(std::string_view bytes, void** state) {
  // What it points to may be anything, since it is only an output.
  *state = nullptr;
  keep(Simulation::deserialize(model_, bytes), state);
}

}  // namespace arche
