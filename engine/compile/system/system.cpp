// Chooses the system and its deployment, and runs the steps that build it, in order.
#include "engine/compile/system/system.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/network.h"
#include "engine/compile/plans/invariants.h"
#include "engine/compile/platform/deploy.h"
#include "engine/compile/system/assembly.h"
#include "engine/compile/system/fmus.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

Index systemNamed(const Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::System, name);
  if (found != kNone) return found;
  throw SourceError(name.span, withCure(concat("there is no system `", name.text, '`'),
                                        suggestion(name.text, unit.declared.names(Namespace::System))));
}

// The active deployment, or the only one; for `system`, or with kNone for any. The model's own file comes first,
// so that a file which is imported for its components does not decide what runs.
const DeploymentDecl* chooseDeployment(Unit& unit, Index system) {
  std::vector<const DeploymentDecl*> all;
  for (const FileTree& file : unit.files) {
    for (const DeploymentDecl& deployment : file.deployments) {
      const Index deployed = systemNamed(unit, deployment.system);
      if (system == kNone || deployed == system) all.push_back(&deployment);
    }
    if (file.file == 0 && !all.empty()) break;
  }
  std::vector<const DeploymentDecl*> active = all;
  std::erase_if(active, [](const DeploymentDecl* deployment) { return !deployment->isActive; });
  if (active.size() > 1) {
    throw SourceError(active[1]->name.span,
                      concat(active[0]->name.text, " is active already; keep `active` on one deployment"));
  }
  if (!active.empty()) return active[0];
  if (all.size() > 1 && system != kNone) {
    unit.diagnostics.warning(
        all[0]->name.span, "none of this system's deployments is active, so no thread runs; write `active` before one");
  }
  return all.size() == 1 ? all[0] : nullptr;
}

Index chooseSystem(Unit& unit, const std::string& asked) {
  if (!asked.empty()) return systemNamed(unit, {asked, {}});
  if (const DeploymentDecl* deployment = chooseDeployment(unit, kNone)) return systemNamed(unit, deployment->system);
  Index first = kNone;
  for (const ComponentInfo& info : unit.components) {
    if (info.decl->kind != ComponentKind::System) continue;
    if (doesSomething(unit, info.index)) return info.index;
    first = std::min(first, info.index);
  }
  if (first != kNone) return first;
  const std::vector<std::string> components = unit.declared.names(Namespace::Component);
  throw SourceError({}, concat("there is no system to run; add one, such as `system Main { part a: ",
                               components.empty() ? "Component" : components[0], " }`"));
}

void readSimulationBlocks(Unit& unit) {
  // Backwards, so that the model's own file has the last word.
  for (auto file = unit.files.rbegin(); file != unit.files.rend(); ++file) {
    if (file->simulations.size() > 1)
      throw SourceError(file->simulations[1].keyword, "there is already a `simulation` block; join the two");
    if (file->simulations.empty()) continue;
    const Properties& properties = file->simulations[0].properties;
    requireKnown(properties, vocabulary().simulation, "`simulation`");
    Constants constants(unit);
    if (const Expr* seed = findProperty(properties, "seed")) {
      unit.program.seed =
          static_cast<std::uint64_t>(constants.evaluate(*seed, kUint64, Constants::Loss::IsRefused).slots[0]);
    }
    if (const Expr* duration = findProperty(properties, "duration")) {
      unit.program.duration = constants.duration(*duration, "a run's length");
      if (unit.program.duration > kLongestRun) throw SourceError(duration->span, std::string(kLongestRunRule));
    }
  }
}

void listUnsimulatedOfParts(Unit& unit) {
  std::set<Index> used;
  for (const Part& part : unit.program.parts) used.insert(part.component);
  std::vector<Index>& list = unit.program.listedUnsimulated;
  for (const Index component : used) {
    const std::vector<Index>& own = unit.components[component].unsimulated;
    list.insert(list.end(), own.begin(), own.end());
  }
}

void sortUnsimulated(Program& program) {
  std::ranges::stable_sort(program.listedUnsimulated, {}, [&](Index thing) {
    const Place& place = program.places[program.unsimulated[thing].place];
    return std::tuple(place.file, place.line, place.column);
  });
}

void clearSystem(Program& program) {
  program.parts.clear();
  program.ports.clear();
  program.delegations.clear();
  program.links.clear();
  program.routes.clear();
  program.hops.clear();
  program.threads.clear();
  program.streams.clear();
  program.data.clear();
  program.network = {};
  program.platform = {};
  program.fmus.clear();
  program.invariants.clear();
  program.listedUnsimulated.clear();
}

void assemble(Unit& unit, Index system, const Selection& selection,
              const std::vector<const DeploymentDecl*>& deployments) {
  Program& program = unit.program;
  clearSystem(program);
  unit.firstValuesRead.clear();
  unit.firstValueSources.clear();
  program.compilation = selection.compilation;
  program.system = program.components[system].name;
  program.title = program.components[system].title;

  Assembly assembly(unit, system);
  gatherSettings(assembly, selection);
  addParts(assembly);
  addLinks(assembly);
  addRoutes(assembly);
  // A name could be missing only because of an earlier error.
  if (!unit.diagnostics.hasErrors()) finishSettings(assembly);
  listUnsimulatedOfParts(unit);
  deploy(assembly, deployments, selection.platform);
  buildNetwork(assembly);
  addFmus(assembly, deployments, selection.fmus);
  if (!unit.diagnostics.hasErrors()) compileInvariants(unit);
  sortUnsimulated(program);
}

}  // namespace

void Assembly::addStream(Index slot, std::string_view name) {
  // FNV-1a.
  std::uint64_t key = 0xCBF29CE484222325U;
  for (const char c : name) key = (key ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  program.streams.push_back({slot, key});
}

Index Assembly::addOwnStream(std::string_view name) {
  const Index slot = sizeOf(program.data);
  program.data.push_back(0);
  addStream(slot, name);
  return slot;
}

bool doesSomething(const Unit& unit, Index component) {
  std::set<Index> seen;
  for (std::vector<Index> open{component}; !open.empty();) {
    const Index next = open.back();
    open.pop_back();
    if (next == kNone || !seen.insert(next).second) continue;
    if (unit.program.components[next].hasBehaviour) return true;
    const std::vector<Index>& inner = unit.components[next].partComponents;
    open.insert(open.end(), inner.begin(), inner.end());
  }
  return false;
}

void buildSystem(Unit& unit, const Selection& selection) {
  unit.diagnostics.attempt([&] { readSimulationBlocks(unit); });
  const Index system = chooseSystem(unit, selection.system);
  std::vector<const DeploymentDecl*> deployments;
  if (const DeploymentDecl* deployment = chooseDeployment(unit, system)) deployments.push_back(deployment);
  assemble(unit, system, selection, deployments);
}

void checkEverySystem(Unit& unit) {
  unit.diagnostics.attempt([&] { readSimulationBlocks(unit); });
  unit.diagnostics.attempt([&] { chooseDeployment(unit, kNone); });
  std::map<std::string_view, std::vector<const DeploymentDecl*>> deployments;  // by system
  for (const FileTree& file : unit.files) {
    for (const DeploymentDecl& deployment : file.deployments)
      deployments[deployment.system.text].push_back(&deployment);
  }
  // Building a system may add copies of components to the list.
  for (Index row = 0; row < unit.declared.components.size(); ++row) {
    const ComponentInfo& info = unit.components[row];
    if (info.decl->kind != ComponentKind::System) continue;
    unit.diagnostics.attempt([&] { assemble(unit, info.index, {}, deployments[info.decl->name.text]); });
  }
}

}  // namespace arche
