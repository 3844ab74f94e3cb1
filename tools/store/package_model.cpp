#include "tools/store/package_model.h"

#include <algorithm>

#include "engine/compile/system/system.h"

namespace arche {
namespace {

// By where the file really is, so that a link or an alias does not disguise it.
std::optional<PackageName> otherPackageOf(const PackagesFolder& packages, const std::string& path,
                                          const PackageName& importer) {
  const std::filesystem::path place = packages.placeOf(path);
  if (isWithin(place, packages.placeOf(importer.text()))) return std::nullopt;
  const std::vector<std::filesystem::path> steps(place.begin(), place.end());
  if (steps.size() < 3) return std::nullopt;
  PackageName id{steps[0].string(), steps[1].string()};
  return packages.has(id.mainFile()) ? std::optional(id) : std::nullopt;
}

}  // namespace

PackageModel::PackageModel(const PackagesFolder& packages, const PackageName& id)
    : model_(id.mainFile(), [&](const std::string& path) { return packages.read(path); }), unit_(model_.unit()) {
  for (const FileTree& file : unit_.files) {
    const bool isImported = file.file != 0 && file.library.empty();
    origins_.push_back(isImported ? otherPackageOf(packages, unit_.sources.name(file.file), id) : std::nullopt);
  }
}

// To deploy another's system, with threads of one's own, is to make something new of it.
bool PackageModel::offers(const ComponentDecl& system) const {
  const auto deploysIt = [&](const DeploymentDecl& deployment) { return deployment.system.text == system.name.text; };
  return owns(system.name.span.file) || std::ranges::any_of(unit_.files, [&](const FileTree& file) {
           return owns(file.file) && std::ranges::any_of(file.deployments, deploysIt);
         });
}

const ComponentDecl* PackageModel::systemToTry() {
  const auto canBeTried = [&](const ComponentInfo& info) {
    return info.decl->kind == ComponentKind::System && offers(*info.decl) && doesSomething(unit_, info.index);
  };
  const auto first = std::ranges::find_if(unit_.components, canBeTried);
  if (first == unit_.components.end()) return nullptr;
  const std::optional<Program> usual = model_.build({});
  if (!usual) return nullptr;
  const ComponentInfo& chosen = unit_.components[usual->parts[0].component];
  if (!offers(*chosen.decl)) return first->decl;
  return canBeTried(chosen) ? chosen.decl : nullptr;
}

}  // namespace arche
