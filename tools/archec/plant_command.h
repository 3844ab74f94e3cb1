// The plant of `--plant`: a command that is started afresh for each run, so that no case inherits another's world.
#pragma once

#include <memory>
#include <string>

#include "engine/drive/core/plant.h"
#include "engine/program/data_changes.h"
#include "engine/program/plant_bindings.h"
#include "tools/archec/options.h"

namespace arche {

class PlantLauncher {
 public:
  // `program` must outlive this and its plants. `bindings` is null for a system with no `plant` block.
  PlantLauncher(PlantOptions options, const Program& program, const PlantBindings* bindings,
                const DataChanges& startChanges = {});

  // Null without `--plant`. Any thread may call it, and that thread must outlive the plant.
  [[nodiscard]] std::unique_ptr<Plant> launch() const;

 private:
  PlantOptions options_;
  const Program& program_;
  std::string bindings_;
  bool isWebots_ = false;
};

}  // namespace arche
