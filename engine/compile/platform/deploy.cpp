// Unrolls a deployment's loops, and runs the steps that build its tables, in order.
#include "engine/compile/platform/deploy.h"

#include <algorithm>
#include <map>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/platform/deployment.h"
#include "engine/program/measures.h"

namespace arche {
namespace {

class Unroller {
 public:
  explicit Unroller(Deployment& deployment) : deployment_(deployment), constants_(deployment.assembly.constantsIn(0)) {}

  void add(const PlatformDecl& decl) {
    if (decl.kind == PlatformDecl::Kind::Fmu) return;
    countLine(decl);
    if (decl.kind == PlatformDecl::Kind::Loop) return addLoop(decl);
    const std::string index = decl.index ? concat('[', constants_.integer(*decl.index), ']') : "";
    deployment_.members.push_back({&decl, decl.name.text + index, counters_});
  }

 private:
  void countLine(const PlatformDecl& decl) {
    if (++lines_ <= limits::kDeploymentLines) return;
    deployment_.unit.diagnostics.fatal(decl.keyword, concat("with this, the deployment has more than ",
                                                            limits::kDeploymentLines, " lines; that is the limit"));
  }

  void addLoop(const PlatformDecl& loop) {
    const Slot first = constants_.integer(loop.from);
    const Slot end = constants_.integer(loop.to);
    LocalStack& locals = constants_.scope().locals;
    locals.add({loop.name.text, {}});
    counters_.emplace_back(loop.name.text, 0);
    bool isSound = true;
    for (Slot i = first; i < end && isSound && !loop.body.empty(); ++i) {
      locals.lastValue() = Value::scalar(kInt64, i);
      counters_.back().second = i;
      for (const PlatformDecl& inner : loop.body)
        isSound = deployment_.unit.diagnostics.attempt([&] { add(inner); }) && isSound;
    }
    counters_.pop_back();
    locals.truncate(locals.size() - 1);
  }

  Deployment& deployment_;
  Constants constants_;
  std::vector<std::pair<std::string_view, Slot>> counters_;
  Index lines_ = 0;
};

void listBlock(Unit& unit, const PlatformDecl& block, bool isOfPlatform) {
  // See system/fmus.h.
  if (block.kind == PlatformDecl::Kind::Fmu) return;
  const std::string& name = block.name.text;
  const std::string text = concat("the ", unit.sources.text(block.keyword), " block", name.empty() ? "" : " ", name);
  const Index thing = unit.unsimulated(nullptr, block.keyword, text);
  unit.program.unsimulated[thing].isOfPlatform = isOfPlatform;
  unit.program.listedUnsimulated.push_back(thing);
}

// Only a thread's period, offset and step count with the platform off.
void listUnsimulatedIn(Unit& unit, const PlatformDecl& decl) {
  for (const PlatformDecl& inner : decl.body) listUnsimulatedIn(unit, inner);
  if (decl.kind <= PlatformDecl::Kind::Fmu) return listBlock(unit, decl, true);
  for (const auto& [name, value] : decl.properties) {
    if (name.text == "period" || name.text == "offset" || name.text == "step") continue;
    unit.program.listedUnsimulated.push_back(
        unit.platformThing(nullptr, name.span, concat("the ", name.text, " of thread ", decl.name.text)));
  }
}

// Threads, CPUs, buses and memories share the names of the measures.
void checkNames(Deployment& deployment) {
  std::map<std::string_view, const PlatformDecl*> seen;
  for (const auto& [decl, name, counters] : deployment.members) {
    if (decl->kind == PlatformDecl::Kind::Fault) continue;
    Unit& unit = deployment.unit;
    const auto [entry, isNew] = seen.try_emplace(name, decl);
    if (name.empty()) {
      unit.diagnostics.error(decl->keyword,
                             concat("this needs a name, as in `", unit.sources.text(decl->keyword), " main { … }`"));
    } else if (!isNew && entry->second == decl) {
      unit.diagnostics.error(decl->name.span, concat("the loop declares `", name, "` again; write `", decl->name.text,
                                                     '[', counters.back().first, "]`"));
    } else if (!isNew) {
      unit.diagnostics.error(decl->name.span, alreadyDeclared(unit.sources, name, entry->second->name.span));
    }
  }
}

void warnOfHiddenMeasures(Deployment& deployment) {
  const Names names(deployment.program);
  for (const NamedProbe& measure : measuresOf(deployment.program)) {
    if (names.hasMeasure(measure.name)) continue;
    const auto owner = std::ranges::find_if(
        deployment.members, [&](const Deployed& member) { return startsWithName(measure.name, member.name); });
    deployment.unit.diagnostics.warning(
        owner->decl->name.span,
        concat('`', measure.name, "` is the part's own, so this measurement has no name; rename one of the two"));
  }
}

void buildPlatform(Deployment& deployment) {
  Diagnostics& diagnostics = deployment.unit.diagnostics;
  // A block with a slip in it lacks what follows the slip, which would be one more error.
  for (const Deployed& member : deployment.members) member.decl->diagnostics.release(diagnostics);
  if (diagnostics.hasErrors()) return;
  checkNames(deployment);
  const Names names(deployment.program);
  addCpus(deployment, names);
  addThreads(deployment);
  addBuses(deployment, names);
  addMemories(deployment, names);
  if (diagnostics.hasErrors()) return;
  placeParts(deployment);
  addFaults(deployment, names);
  warnOfHiddenMeasures(deployment);
}

}  // namespace

void deploy(Assembly& assembly, const std::vector<const DeploymentDecl*>& deployments, PlatformIs platform) {
  Unit& unit = assembly.unit;
  Program& program = assembly.program;
  Deployment deployment(assembly);
  Unroller unroller(deployment);
  const auto add = [&](const PlatformDecl& decl) {
    listUnsimulatedIn(unit, decl);
    unit.diagnostics.attempt([&] { unroller.add(decl); });
  };
  // A block outside any deployment belongs to the system that runs, unless it comes with an imported file's own.
  for (const FileTree& file : unit.files) {
    const bool applies = file.file == 0 || file.file == assembly.infoOf(0).decl->name.span.file;
    for (const PlatformDecl& block : file.blocks) applies ? add(block) : listBlock(unit, block, false);
  }
  for (const DeploymentDecl* written : deployments) std::ranges::for_each(written->members, add);

  if (platform == PlatformIs::On) {
    program.platform.isOn = true;
    for (const std::string_view name : kStatusNames)
      program.platform.statusNames.push_back(unit.string(std::string(name)));
    program.platform.exists = std::erase_if(program.listedUnsimulated,
                                            [&](Index thing) { return program.unsimulated[thing].isOfPlatform; }) > 0;
  }
  program.platform.exists ? buildPlatform(deployment) : addThreads(deployment);
}

void warnOfRefusals(const Diagnostics& ofRun, Diagnostics& diagnostics) {
  for (const auto& [severity, span, message] : ofRun.sorted())
    diagnostics.warning(span, severity == Severity::Error ? "`archec run` refuses this: " + message : message);
}

}  // namespace arche
