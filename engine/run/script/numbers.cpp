// The numbers that a turn shares with JavaScript. They are copied in before it runs, and back whenever anything else
// may look at the part's data.
#include <cmath>

#include "engine/program/shared_variables.h"
#include "engine/run/script/turn.h"

namespace arche {

static_assert(kMostSharedVariables < ScriptHost::kSharedNumbers);

void ScriptTurn::shareNumbers() {
  shared_[0] = static_cast<double>(body_.now());
  const Slot* const data = body_.registers.start(Space::Part);
  for (std::size_t i = 0; i < sharedVariables_.size(); ++i) {
    const Variable& variable = part_.component->variables[sharedVariables_[i]];
    const ScriptValue value = toScript(program_.types[variable.type], data[variable.offset]);
    // JavaScript asks for an integer that is too large.
    shared_[i + 1] = std::holds_alternative<double>(value) ? std::get<double>(value) : std::nan("");
  }
  host_->putNumbers(std::span(shared_).first(sharedVariables_.size() + 1));
  isSharing_ = true;
}

void ScriptTurn::takeNumbersBack() {
  if (!std::exchange(isSharing_, false) || sharedVariables_.empty()) return;
  std::array<double, ScriptHost::kSharedNumbers> numbers;
  host_->getNumbers(std::span(numbers).first(sharedVariables_.size() + 1));
  Slot* const data = body_.registers.start(Space::Part);
  for (std::size_t i = 0; i < sharedVariables_.size(); ++i) {
    const Variable& variable = part_.component->variables[sharedVariables_[i]];
    const Type& type = program_.types[variable.type];
    const double number = numbers[i + 1];
    const bool fits = variable.kind == VariableKind::Var && (type.kind == TypeKind::Float || std::isfinite(number));
    if (fits && floatSlot(number) != floatSlot(shared_[i + 1])) data[variable.offset] = fromScript(type, number);
  }
}

}  // namespace arche
