// A package's compiled model, and which of its files are the package's own.
#pragma once

#include <optional>
#include <vector>

#include "engine/compile/unit.h"
#include "tools/store/packages_folder.h"

namespace arche {

class PackageModel {
 public:
  PackageModel(const PackagesFolder& packages, const PackageName& id);

  Model& model() { return model_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }

  // The other package that a file is in. A file that is in none counts as the importer's own.
  [[nodiscard]] const std::optional<PackageName>& origin(Index file) const { return origins_[file]; }
  [[nodiscard]] bool owns(Index file) const { return unit_.files[file].library.empty() && !origin(file); }

  // The system that `archec sim` would run, unless that is only imported; then the first of its own that does
  // something. Null when there is none. Choosing builds a system, which may add errors to the model.
  const ComponentDecl* systemToTry();

 private:
  [[nodiscard]] bool offers(const ComponentDecl& system) const;

  Model model_;
  const Unit& unit_;
  std::vector<std::optional<PackageName>> origins_;
};

}  // namespace arche
