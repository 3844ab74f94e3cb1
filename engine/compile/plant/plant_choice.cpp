#include "engine/compile/plant/plant_choice.h"

#include <algorithm>
#include <utility>

#include "engine/compile/unit.h"

namespace arche {
namespace {

const std::optional<PlantDecl>& plantOf(const Unit& unit) {
  return unit.components[unit.program.parts[0].component].decl->plant;
}

// Lists the bound numbers of one direction, and writes the device of each.
std::vector<BoundNumber> wire(JsonWriter& json, const Program& program, std::span<const Binding> bindings) {
  std::vector<BoundNumber> numbers;
  Index deviceCount = 0;
  json.beginArray();
  for (const Index port : boundPorts(bindings)) {
    const PortDefinition& definition = program.definitionOf(port);
    std::vector<std::pair<PayloadScalar, Index>> driven;
    for (const PortMessage& listed : definition.isInput ? definition.receives : definition.sends) {
      for (const PayloadScalar& scalar : scalarsOf(program, listed.message)) {
        const Binding* binding = bindingOf(bindings, port, listed.message, scalar.inPayload);
        if (binding == nullptr) continue;
        // Commands that have a field of one name share its drive.
        const auto shared =
            std::ranges::find_if(driven, [&](const auto& one) { return one.first.path == scalar.path; });
        const Index device = shared == driven.end() ? deviceCount++ : shared->second;
        if (shared == driven.end()) writeDevice(json, *binding, scalar.inPayload);
        if (definition.isInput) driven.emplace_back(scalar, device);
        numbers.push_back({port, listed.message, scalar.inPayload, scalar.type, device});
      }
    }
  }
  json.endArray();
  return numbers;
}

}  // namespace

// The note points at the `plant` keyword, and goes last in the list, after what the system itself leaves out.
bool settlePlant(Unit& unit, PlantIs plant) {
  const std::optional<PlantDecl>& decl = plantOf(unit);
  if (!decl || plant == PlantIs::Present) return false;
  if (plant == PlantIs::BuiltIn && !decl->isWebots) return true;
  const std::string text = concat("the plant, which sends its readings only under `archec sim --plant`",
                                  decl->isWebots ? "" : " or `--mujoco`");
  unit.program.listedUnsimulated.push_back(unit.unsimulated(nullptr, decl->keyword, text));
  return false;
}

std::shared_ptr<const MujocoWiring> wireToMujoco(Unit& unit, const PlantBindings& bindings, std::string_view keyframe) {
  MujocoWiring wiring{unit.place(plantOf(unit)->keyword)};
  JsonWriter json(wiring.request);
  json.beginObject();
  json.key("period").exactInteger(bindings.period);
  json.key("keyframe").value(keyframe);
  wiring.sensors = wire(json.key("sensors"), unit.program, bindings.sensors);
  wiring.actuators = wire(json.key("actuators"), unit.program, bindings.actuators);
  writeJoints(json.key("joints"), bindings.joints);
  json.endObject();
  return std::make_shared<const MujocoWiring>(std::move(wiring));
}

}  // namespace arche
