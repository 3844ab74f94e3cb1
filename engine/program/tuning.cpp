// A value is read as JSON, or else as a word, which covers durations and the values of enums.
#include "engine/program/tuning.h"

#include <algorithm>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/program/string_slots.h"
#include "engine/program/values.h"

namespace arche {
namespace {

Literal valueIn(const Program& program, Index type, std::string_view text, const std::string& name) {
  const TypeKind kind = program.types[type].kind;
  if (kind == TypeKind::Duration) return {{parseDuration(text)}};
  if (kind == TypeKind::Enum) return readLiteral(program, type, Json(text.substr(text.rfind('.') + 1)), name);
  try {
    return readLiteral(program, type, parseJson(text), name);
  } catch (const Refusal&) {
    if (text.find_first_of("[{0123456789-") == 0) throw;
    return readLiteral(program, type, Json(text), name);
  }
}

// The variable, and those that took their values from it. Of these, one that has been set since no longer follows.
std::vector<Index> withCopies(const ParamUses& uses, Index slot, const std::vector<Index>& alreadySet) {
  std::vector<Index> slots{slot};
  for (std::size_t i = 0; i < uses.copiedTo.size(); ++i) {
    if (std::ranges::count(slots, uses.copiedFrom[i]) > 0 && std::ranges::count(alreadySet, uses.copiedTo[i]) == 0)
      slots.push_back(uses.copiedTo[i]);
  }
  return slots;
}

}  // namespace

bool isFixed(const Program& program, const ParamUses& uses, Index part, const Variable& param) {
  // A new string would need a row in the Program.
  bool hasString = false;
  forEachString(program, param.type, 0, [&](Index /*at*/) { hasString = true; });
  return hasString || std::ranges::binary_search(uses.fixed, program.parts[part].data + param.offset);
}

void tune(const Program& program, const ParamUses& uses, const std::vector<std::string>& settings,
          DataChanges& changes) {
  const Names names(program);
  std::vector<Index> alreadySet;
  for (const std::string& setting : settings) {
    const std::string name(nameInSetting(setting));
    const Probe probe = names.probe(name);
    const Part& part = program.parts[probe.part == kNone ? 0 : probe.part];
    const std::vector<Variable>& variables = program.components[part.component].variables;
    const auto isWhole = [&](const Variable& each) { return joinPath(part.path, each.name) == name; };
    const auto variable = std::ranges::find_if(variables, isWhole);
    if (variable == variables.end() || variable->isContinuous() || isFixed(program, uses, probe.part, *variable)) {
      throw Refusal(concat('`', name, "` cannot be changed without the compiler; write the page again with --set"));
    }
    const Literal value =
        valueIn(program, probe.type, trimmed(std::string_view(setting).substr(setting.find('=') + 1)), name);
    for (const Index first : withCopies(uses, probe.slot, alreadySet)) {
      for (Index i = 0; i < value.slots.size(); ++i) changes.push_back({first + i, value.slots[i]});
    }
    alreadySet.push_back(probe.slot);
  }
}

std::string_view nameInSetting(std::string_view setting) { return trimmed(setting.substr(0, setting.find('='))); }

}  // namespace arche
