// Packs a model as a co-simulation FMU. Its shared library is the same for every model, and archec carries it.
#pragma once

#include <string>
#include <vector>

#include "engine/fmi/description.h"
#include "tools/host/load.h"

namespace arche {

struct ExportedFmu {
  std::string fileName;
  std::string archive;
  std::string summary;  // for the user
};

// `notices` are the licences of what the library contains. Throws a Refusal.
ExportedFmu writeFmu(const LoadedModel& loaded, FmiVersion version, const std::vector<std::string>& watch,
                     std::string_view notices);

}  // namespace arche
