// A file belongs to the package in whose folder it really lies. That decides which declarations get cards, and which
// system Try it runs.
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

bool PackageModel::canBeTried(const ComponentInfo& info) const {
  return info.decl->kind == ComponentKind::System && offers(*info.decl) && doesSomething(unit_, info.index);
}

const ComponentDecl* PackageModel::firstSystemToTry() const {
  const auto first =
      std::ranges::find_if(unit_.components, [&](const ComponentInfo& info) { return canBeTried(info); });
  return first == unit_.components.end() ? nullptr : first->decl;
}

const ComponentDecl* PackageModel::firstInMujoco() const {
  const auto first = std::ranges::find_if(unit_.components, [&](const ComponentInfo& info) {
    return info.decl->plant && !info.decl->plant->isWebots && canBeTried(info);
  });
  return first == unit_.components.end() ? nullptr : first->decl;
}

const ComponentDecl* PackageModel::systemToTry(const Program& usual) const {
  const ComponentInfo& chosen = unit_.components[usual.parts[0].component];
  if (!offers(*chosen.decl)) return firstSystemToTry();
  return canBeTried(chosen) ? chosen.decl : nullptr;
}

}  // namespace arche
