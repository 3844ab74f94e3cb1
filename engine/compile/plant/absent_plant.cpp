#include "engine/compile/plant/absent_plant.h"

#include "engine/compile/unit.h"

namespace arche {

void listAbsentPlant(Unit& unit, Program& program) {
  const std::optional<PlantDecl>& plant = unit.components[program.parts[0].component].decl->plant;
  if (!plant) return;
  program.listedUnsimulated.push_back(
      unit.unsimulated(nullptr, plant->keyword, "the plant, which sends its readings only under `archec sim --plant`"));
  program.unsimulated = unit.program.unsimulated;
  program.places = unit.program.places;
}

}  // namespace arche
