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

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }

  // The other package that a file is in. A file that is in none counts as the importer's own.
  [[nodiscard]] const std::optional<PackageName>& origin(Index file) const { return origins_[file]; }
  [[nodiscard]] bool owns(Index file) const { return unit_.files[file].library.empty() && !origin(file); }

  // The first system of its own that does something, or null.
  [[nodiscard]] const ComponentDecl* firstSystemToTry() const;
  // `usual` is the system that `archec sim` would run. That one is tried, unless it is only imported; then the first
  // is. Null when there is nothing to try.
  [[nodiscard]] const ComponentDecl* systemToTry(const Program& usual) const;

  // The first of its own that has a MuJoCo plant, or null.
  [[nodiscard]] const ComponentDecl* firstInMujoco() const;

 private:
  [[nodiscard]] bool offers(const ComponentDecl& system) const;
  [[nodiscard]] bool canBeTried(const ComponentInfo& info) const;

  Model model_;
  const Unit& unit_;
  std::vector<std::optional<PackageName>> origins_;
};

}  // namespace arche
