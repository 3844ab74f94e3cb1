// First values from outside a part: a keyframe's, then those of `--set`. They go in while the parts are built, so
// whatever is worked out from a param follows it.
#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/compile/network/solver_settings.h"
#include "engine/compile/paths.h"
#include "engine/compile/system/assembly.h"
#include "engine/program/names.h"
#include "engine/syntax/parser.h"
#include "engine/vm/actuator.h"
#include "engine/vm/sensing.h"

namespace arche {
namespace {

// The plant, not the model, reads a keyframe's `plant.` settings.
bool isForPlant(const Assembly& assembly, const Expr& target) {
  const std::vector<const Expr*> steps = pathSteps(target);
  return !steps.empty() && steps[0]->isName("plant") &&
         assembly.unit.components[assembly.system].member("plant") == nullptr;
}

std::vector<Setting> settingsOf(Assembly& assembly, const KeyframeDecl& keyframe) {
  std::vector<Setting> settings;
  for (const Assignment& line : keyframe.settings) {
    if (isForPlant(assembly, line.left)) continue;
    assembly.unit.diagnostics.attempt([&] {
      settings.push_back({{pathText(assembly.unit, line.left), line.left.span}, line.right.span, &line.right});
    });
  }
  return settings;
}

Setting readSetting(Unit& unit, const std::string& written) {
  const Index file = unit.sources.add("--set", decodeText(written).text);
  const std::string_view text = unit.sources.text(file);
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw SourceError(unit.sources.whole(file), "a setting is written part.name=VALUE");
  const auto split = static_cast<Index>(equals);
  return {{std::string(trimmed(text.substr(0, split))), {file, 0, split}}, {file, split + 1, sizeOf(text)}};
}

std::vector<Slot> valueOf(Assembly& assembly, const Setting& setting, Index type,
                          OneNumber oneNumber = OneNumber::IsItself) {
  Unit& unit = assembly.unit;
  if (setting.value != nullptr)
    return assembly.constantsIn(0).evaluate(*setting.value, type, Constants::Loss::Warns, oneNumber).slots;
  // A shell takes the quotes off a string.
  const std::string text(unit.sources.text(setting.valueText));
  if (type == kString && !text.starts_with('"')) return {unit.string(text)};
  const Expr value = parseExpression(unit.sources, unit.diagnostics, setting.valueText);
  return Constants(unit).evaluate(value, type, Constants::Loss::IsRefused, oneNumber).slots;
}

// A command is clamped like one that arrives, and its filter has settled.
bool setCommand(Assembly& assembly, const Probe& probe, const Setting& setting, bool takesEffect) {
  Program& program = assembly.program;
  bool found = false;

  // The probe may cover several numbers of a message, and each has a drive of its own.
  for (Index index = program.parts[probe.part].firstPort;
       index < program.ports.size() && program.ports[index].part == probe.part; ++index) {
    const Index data = program.ports[index].data;
    for (const PortMessage& portMessage : program.definitionOf(index).receives) {
      for (const DeviceNumber& number : portMessage.numbers) {
        const Index slot = data + portMessage.record + PortMessage::kPayload + number.inPayload;
        if (slot < probe.slot || slot >= probe.slot + program.types[probe.type].size) continue;
        found = true;
        std::vector<Slot> slots = valueOf(assembly, setting, probe.type);
        if (!takesEffect) continue;
        Drive drive = Drive::load(&program.data[data + number.inPort]);
        program.data[slot] = slots[slot - probe.slot];
        drive.start = drive.command =
            clampCommand(program, number, &program.data[data + portMessage.record + PortMessage::kPayload]);
        drive.isPreset = 1;
        drive.store(&program.data[data + number.inPort]);
      }
    }
  }
  return found;
}

// For the settings that no variable took while the parts were built, and those of keyframes that are not in use.
void finishSetting(Assembly& assembly, const Names& names, const Setting& setting, bool takesEffect) {
  if (isForSolver(assembly, setting)) return;
  const Probe probe = refusingAt(setting.name.span, [&] { return names.probe(setting.name.text); });
  const Probe::Kind kind = probe.kind;
  if (kind == Probe::Kind::PortField && setCommand(assembly, probe, setting, takesEffect)) return;
  if (kind == Probe::Kind::State || kind == Probe::Kind::Output || kind == Probe::Kind::PortField ||
      kind == Probe::Kind::Measure) {
    throw SourceError(
        setting.name.span,
        concat('`', setting.name.text, "` cannot be set; a param, a var, a quantity or an actuator's command can"));
  }
  const bool isContinuous = kind == Probe::Kind::Continuous;
  const std::vector<Slot> slots =
      valueOf(assembly, setting, probe.type, isContinuous ? OneNumber::FillsArray : OneNumber::IsItself);
  if (takesEffect) assembly.setFirstValue(probe.slot, slots, isContinuous);
}

}  // namespace

void gatherSettings(Assembly& assembly, const Selection& selection) {
  Unit& unit = assembly.unit;
  const ComponentDecl& system = *unit.components[assembly.system].decl;

  // The keyframe's settings come first, so that those of the command line win.
  std::vector<std::string> keyframes;
  std::set<std::string_view> seen;
  for (const KeyframeDecl& keyframe : system.keyframes) {
    if (!seen.insert(keyframe.name.text).second) {
      unit.diagnostics.error(keyframe.name.span,
                             concat("there is already a keyframe `", keyframe.name.text, "`; rename one"));
    }
    keyframes.push_back(keyframe.name.text);
    if (keyframe.name.text == selection.keyframe) assembly.settings = settingsOf(assembly, keyframe);
  }
  if (!selection.keyframe.empty() && !seen.contains(selection.keyframe)) {
    unit.diagnostics.error(system.name.span,
                           withCure(concat(system.name.text, " has no keyframe `", selection.keyframe, '`'),
                                    suggestion(selection.keyframe, keyframes)));
  }
  for (const std::string& written : selection.settings) {
    unit.diagnostics.attempt([&] { assembly.settings.push_back(readSetting(unit, written)); });
  }
  for (Index i = 0; i < assembly.settings.size(); ++i)
    assembly.settingsByName.emplace(assembly.settings[i].name.text, i);
}

void applySettings(Assembly& assembly, Index part, Index variable) {
  Program& program = assembly.program;
  const Variable& target = program.componentOf(part).variables[variable];
  const std::string path = joinPath(program.parts[part].path, target.name);

  // A setting may name the variable or anything inside it. They apply in the order given, so the last wins.
  std::vector<Index> matching;
  for (auto entry = assembly.settingsByName.lower_bound(path);
       entry != assembly.settingsByName.end() && entry->first.starts_with(path); ++entry) {
    if (startsWithName(entry->first, path)) matching.push_back(entry->second);
  }
  std::ranges::sort(matching);
  for (const Index index : matching) {
    Setting& setting = assembly.settings[index];
    setting.used = true;
    assembly.noteChosen(part, variable);
    // It no longer follows what it was copied from, or only in part.
    if (const auto copy = assembly.unit.firstValueSources.extract({program.parts[part].data, variable});
        copy && setting.name.text != path)
      assembly.unit.firstValuesRead.insert(copy.mapped());
    assembly.unit.diagnostics.attempt([&] {
      const std::string_view name = setting.name.text;
      Index type = target.type;
      Index slot = program.parts[part].data + target.offset;
      refusingAt(setting.name.span, [&] { descend(program, type, slot, name.substr(path.size()), name); });
      assembly.setFirstValue(slot, valueOf(assembly, setting, type, oneNumberFor(target)), target.isContinuous());
    });
  }
}

void finishSettings(Assembly& assembly) {
  const std::vector<KeyframeDecl>& keyframes = assembly.infoOf(0).decl->keyframes;
  if (keyframes.empty() && assembly.settings.empty()) return;
  const Names names(assembly.program);
  Diagnostics& diagnostics = assembly.unit.diagnostics;
  for (const Setting& setting : assembly.settings) {
    if (!setting.used) diagnostics.attempt([&] { finishSetting(assembly, names, setting, true); });
  }
  for (const KeyframeDecl& keyframe : keyframes) {
    for (const Setting& setting : settingsOf(assembly, keyframe)) {
      diagnostics.attempt([&] { finishSetting(assembly, names, setting, false); });
    }
  }
}

}  // namespace arche
