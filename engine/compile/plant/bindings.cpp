// A line names a field, but a port may list several messages that have it, so one line can give several bindings. Each
// line is checked by itself, so that one run reports all the bad ones.
#include "engine/compile/plant/bindings.h"

#include <algorithm>
#include <filesystem>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/paths.h"
#include "engine/program/names.h"

namespace arche {
namespace {

bool holdsOnlyNumbers(const Program& program, Index index) {
  const Type& type = program.types[index];
  if (type.kind == TypeKind::Array) return holdsOnlyNumbers(program, type.element);
  if (type.kind != TypeKind::Record) return type.isNumber() || type.kind == TypeKind::Bool;
  return std::ranges::all_of(type.fields, [&](const Field& field) { return holdsOnlyNumbers(program, field.type); });
}

bool overlap(const Binding& a, const Binding& b) {
  return a.port == b.port && a.message == b.message && a.inPayload < b.inPayload + b.size &&
         b.inPayload < a.inPayload + a.size;
}

class BindingCompiler {
 public:
  BindingCompiler(Unit& unit, const PlantDecl& decl)
      : unit_(unit), program_(unit.program), names_(unit.program), decl_(decl) {
    bindings_.isWebots = decl.isWebots;
    if (decl.isWebots) return;
    const std::filesystem::path model = unit.sources.name(decl.keyword.file);
    bindings_.file = (model.parent_path() / decl.file.text).string();
    bindings_.place = placeText(unit.sources, decl.file.span);
  }

  PlantBindings compile() {
    Diagnostics& diagnostics = unit_.diagnostics;
    if (decl_.period) {
      diagnostics.attempt([&] { bindings_.period = Constants(unit_).positiveDuration(*decl_.period, "a period"); });
    }
    for (const BindingDecl& line : decl_.bindings) diagnostics.attempt([&] { addBinding(line); });
    decl_.diagnostics.release(diagnostics);
    for (const auto& [port, span] : sensorPorts_) checkPeriod(program_.ports[port], span);
    return std::move(bindings_);
  }

 private:
  void addBinding(const BindingDecl& line) {
    const Span& span = line.target.span;
    Binding binding{.device = line.device, .place = placeText(unit_.sources, span), .aspect = line.aspect};
    if (line.element) {
      const Slot element = Constants(unit_).integer(*line.element);
      if (element < 0 || element > limits::kValueSlots) {
        throw SourceError(line.element->span, concat("a device has no number ", element, "; they count from 0"));
      }
      binding.element = static_cast<Index>(element);
    }
    refusingAt(span, [&] { bind(binding, pathText(unit_, line.target), line.isSensor); });
    if (line.isSensor) sensorPorts_.emplace(binding.port, span);
  }

  // The port is the shortest front of `name` that is one.
  void findPort(Binding& binding, const std::string& name) const {
    if (names_.probe(name).kind != Probe::Kind::PortField) {
      throw Refusal(concat('`', name, "` is not a field of a port's message; write part.port.field"));
    }
    for (std::size_t dot = name.find('.'); binding.port == kNone; dot = name.find('.', dot + 1)) {
      try {
        binding.port = names_.port(name.substr(0, dot));
        binding.field = name.substr(dot + 1);
      } catch (const Refusal&) {
        if (dot == std::string::npos) throw;
      }
    }
  }

  void bind(Binding& binding, const std::string& name, bool isSensor) {
    // A plant stands in for whole sensors and actuators, so the port must be the right way round on one of those.
    findPort(binding, name);
    const Port& port = program_.ports[binding.port];
    const PortDefinition& definition = program_.definitionOf(binding.port);
    if (definition.isInput == isSensor) {
      throw Refusal(concat('`', port.path, isSensor ? "` is an in port; write `->`" : "` is an out port; write `<-`"));
    }
    if (program_.componentOf(port.part).kind != (isSensor ? ComponentKind::Sensor : ComponentKind::Actuator)) {
      throw Refusal(concat("a plant stands in for sensors and actuators; declare ",
                           program_.componentOf(port.part).name, isSensor ? " with `sensor`" : " with `actuator`"));
    }

    // The line binds the field in each of the port's messages that has it.
    std::vector<Binding>& list = isSensor ? bindings_.sensors : bindings_.actuators;
    const std::size_t before = list.size();
    for (const PortMessage& portMessage : isSensor ? definition.sends : definition.receives) {
      if (!locate(binding, portMessage.message, name)) continue;
      const auto earlier = std::ranges::find_if(list, [&](const Binding& other) { return overlap(binding, other); });
      if (earlier != list.end())
        throw Refusal(concat('`', name, "` is already bound, at ", earlier->place, "; keep one"));
      list.push_back(binding);
    }
    if (list.size() == before)
      throw Refusal(concat('`', name, "` is a field of a reply, which a plant has no part in"));
  }

  // Finds the field in one message, if that has it.
  bool locate(Binding& binding, Index message, const std::string& name) const {
    Index type = program_.messages[message].type;
    const auto isIt = [&](const Field& field) { return startsWithName(binding.field, field.name); };
    if (std::ranges::none_of(program_.types[type].fields, isIt)) return false;
    binding.message = message;
    binding.inPayload = 0;
    descend(program_, type, binding.inPayload, "." + binding.field, name);
    binding.size = program_.types[type].size;
    if (!holdsOnlyNumbers(program_, type)) {
      throw Refusal(
          concat('`', name, "` is of type ", program_.types[type].name, "; only numbers and bools can be bound"));
    }
    if (binding.element != kNone && !program_.types[type].isScalar()) {
      throw Refusal(concat('`', name, "` takes a device whole; drop the index, or bind each of its numbers"));
    }
    return true;
  }

  void checkPeriod(const Port& port, const Span& span) {
    if (bindings_.period == 0 || port.period % bindings_.period == 0) return;
    unit_.diagnostics.error(span, concat(port.path, " has a period of ", durationText(port.period),
                                         "; make it a multiple of the plant's, ", durationText(bindings_.period)));
  }

  Unit& unit_;
  const Program& program_;
  Names names_;
  const PlantDecl& decl_;
  PlantBindings bindings_;
  std::map<Index, Span> sensorPorts_;
};

// A joint whose name is no word is written `plant["left-hip"].position`.
JointSetting readJointSetting(Unit& unit, const Assignment& line) {
  const std::vector<const Expr*> steps = pathSteps(line.left);
  const std::string what = steps.back()->kind == ExprKind::Member ? steps.back()->name.text : "";
  if (steps.size() != 3 || (what != "position" && what != "velocity")) {
    throw SourceError(line.left.span, "a keyframe sets plant.JOINT.position or plant.JOINT.velocity");
  }
  Constants constants(unit);
  JointSetting setting{.isVelocity = what == "velocity", .place = placeText(unit.sources, line.left.span)};
  setting.joint = steps[1]->kind == ExprKind::Member ? steps[1]->name.text : constants.string(steps[1]->operands[1]);
  const Type written = unit.type(constants.evaluate(line.right, kNone).type);
  if (written.kind != TypeKind::Array) {
    setting.values.push_back(constants.number(line.right));
    return setting;
  }
  const Index floats = unit.arrayType(kFloat64, written.length, line.right.span);
  for (const Slot slot : constants.evaluate(line.right, floats).slots) setting.values.push_back(asFloat(slot));
  return setting;
}

std::vector<JointSetting> readJointSettings(Unit& unit, const ComponentInfo& system) {
  std::vector<JointSetting> settings;
  if (system.member("plant") != nullptr) return settings;
  for (const KeyframeDecl& keyframe : system.decl->keyframes) {
    for (const Assignment& line : keyframe.settings) {
      const std::vector<const Expr*> steps = pathSteps(line.left);
      if (steps.empty() || !steps[0]->isName("plant")) continue;
      unit.diagnostics.attempt(
          [&] { settings.emplace_back(readJointSetting(unit, line)).keyframe = keyframe.name.text; });
    }
  }
  return settings;
}

}  // namespace

std::optional<PlantBindings> compileBindings(Unit& unit) {
  const ComponentInfo& system = unit.components[unit.program.parts[0].component];
  if (!system.decl->plant) return std::nullopt;
  try {
    PlantBindings bindings = BindingCompiler(unit, *system.decl->plant).compile();
    bindings.joints = readJointSettings(unit, system);
    return bindings;
  } catch (const GiveUp&) {
    return std::nullopt;
  }
}

}  // namespace arche
