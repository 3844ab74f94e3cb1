// The note points at the `plant` keyword, and goes last in the list, after what the system itself leaves out.
#include "engine/compile/plant/absent_plant.h"

#include "engine/compile/unit.h"

namespace arche {

void listAbsentPlant(Unit& unit) {
  const std::optional<PlantDecl>& plant = unit.components[unit.program.parts[0].component].decl->plant;
  if (!plant) return;
  unit.program.listedUnsimulated.push_back(
      unit.unsimulated(nullptr, plant->keyword, "the plant, which sends its readings only under `archec sim --plant`"));
}

}  // namespace arche
