#include "engine/compile/system/fmus.h"

#include <cmath>

#include "engine/base/text.h"
#include "engine/check/fmu_component.h"
#include "engine/compile/declarations.h"
#include "engine/compile/platform/deploy.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

using Blocks = std::vector<const PlatformDecl*>;

void gatherFmuBlocks(const std::vector<PlatformDecl>& members, Blocks& blocks) {
  for (const PlatformDecl& member : members) {
    if (member.kind == PlatformDecl::Kind::Fmu) blocks.push_back(&member);
    gatherFmuBlocks(member.body, blocks);
  }
}

Blocks topLevelFmuBlocks(const Unit& unit) {
  Blocks blocks;
  for (const FileTree& file : unit.files) gatherFmuBlocks(file.blocks, blocks);
  return blocks;
}

std::set<const PlatformDecl*> blocksWithParts(const Unit& unit) {
  std::set<const PlatformDecl*> blocks;
  for (const ComponentInfo& info : unit.components) {
    for (const Index component : info.partComponents) {
      if (component != kNone) blocks.insert(unit.components[component].decl->fmuBlock);
    }
  }
  return blocks;
}

Time stepOf(Unit& unit, const PlatformDecl& block) {
  if (const Expr* step = findProperty(block.properties, "step"))
    return Constants(unit).positiveDuration(*step, "an FMU's step");
  const double nanoseconds = std::round(block.fmu->description.stepSize * kSecond);
  if (nanoseconds >= 1 && nanoseconds <= kLongestRun) return static_cast<Time>(nanoseconds);
  throw SourceError(block.name.span, "this FMU suggests no step of its own; write one, as in `step: 1ms`");
}

// What a block says, for each of its parts.
FmuPart settingsOf(Unit& unit, const PlatformDecl& block) {
  block.diagnostics.release(unit.diagnostics);
  if (!block.fmu) throw SourceError::alreadyReported();
  requireKnown(block.properties, vocabulary().fmu, "an `fmu` block");
  FmuPart settings{.step = stepOf(unit, block), .tolerance = block.fmu->description.tolerance};
  if (const Expr* tolerance = findProperty(block.properties, "tolerance")) {
    settings.tolerance = Constants(unit).number(*tolerance);
    if (settings.tolerance <= 0) throw SourceError(tolerance->span, "a tolerance is above 0, as in 1e-6");
  }
  return settings;
}

// The slots that the compiler has worked a state's start or a delay's history out from.
std::set<Index> slotsInStart(const Assembly& assembly) {
  std::set<Index> slots;
  for (const Island& island : assembly.program.network.islands) {
    if (island.delays.empty() && !(assembly.solvesForStart && island.stateCount > 0)) continue;
    for (const NetworkInput& input : island.inputs) slots.insert(input.slot);
  }
  return slots;
}

std::vector<Index> assumedOutputs(const Assembly& assembly, Index part, const std::set<Index>& inStart) {
  std::vector<Index> outputs;
  const Index first = assembly.program.parts[part].data;
  const std::vector<Variable>& variables = assembly.program.componentOf(part).variables;
  for (Index i = 0; i < variables.size() && variables[i].kind == VariableKind::OutSignal; ++i) {
    if (inStart.contains(first + i) || assembly.chosenSlots.contains(first + i)) outputs.push_back(i);
  }
  return outputs;
}

void listFmuBlock(Assembly& assembly, const PlatformDecl& block, const std::vector<Index>& parts) {
  std::string text = concat("the fmu block", block.name.text.empty() ? "" : " ", block.name.text);
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(assembly.program.parts[part].path);
  if (!paths.empty()) {
    append(text, ", so the outputs of ", listed(paths, 3),
           " keep their first values; the native `archec run` simulates it");
  }
  assembly.program.listedUnsimulated.push_back(assembly.unit.unsimulated(nullptr, block.keyword, text));
}

}  // namespace

void addFmus(Assembly& assembly, const std::vector<const DeploymentDecl*>& deployments, FmusAre fmus) {
  Unit& unit = assembly.unit;
  Program& program = assembly.program;
  Blocks blocks = topLevelFmuBlocks(unit);
  for (const DeploymentDecl* deployment : deployments) gatherFmuBlocks(deployment->members, blocks);
  if (blocks.empty()) return;
  std::map<const PlatformDecl*, std::vector<Index>> partsByBlock;
  for (Index part = 0; part < program.parts.size(); ++part) {
    if (const PlatformDecl* block = assembly.infoOf(part).decl->fmuBlock) partsByBlock[block].push_back(part);
  }

  // One that only another system has parts of does not concern this one.
  const std::set<const PlatformDecl*> withParts = blocksWithParts(unit);
  const std::set<Index> inStart = slotsInStart(assembly);
  for (const PlatformDecl* block : blocks) {
    const std::vector<Index>& parts = partsByBlock[block];
    if (fmus == FmusAre::Listed && (!parts.empty() || !withParts.contains(block)))
      listFmuBlock(assembly, *block, parts);
    // A library's other FMUs need not be there.
    const bool mustBeSound = !parts.empty() || (fmus == FmusAre::Simulated && block->keyword.file == 0);
    if (!mustBeSound) continue;
    unit.diagnostics.attempt([&] {
      const FmuPart settings = settingsOf(unit, *block);
      if (fmus == FmusAre::Listed) return;
      for (const Index part : parts)
        program.fmus.push_back({part, settings.step, settings.tolerance, assumedOutputs(assembly, part, inStart)});
    });
  }
  std::ranges::sort(program.fmus, {}, &FmuPart::part);
}

void blameFmuBlock(Unit& unit, const Name& component) {
  Blocks blocks = topLevelFmuBlocks(unit);
  for (const FileTree& file : unit.files) {
    for (const DeploymentDecl& deployment : file.deployments) gatherFmuBlocks(deployment.members, blocks);
  }
  for (const PlatformDecl* block : blocks) {
    if (!block->fmu && unit.declared.fullName(block->name) == component.text) settingsOf(unit, *block);
  }
}

void warnOfFmuBlocks(Unit& unit) {
  Blocks blocks;
  gatherFmuBlocks(unit.files[0].blocks, blocks);
  for (const DeploymentDecl& deployment : unit.files[0].deployments) gatherFmuBlocks(deployment.members, blocks);
  for (const PlatformDecl* block : blocks) {
    Diagnostics kept = std::exchange(unit.diagnostics, Diagnostics());
    unit.diagnostics.attemptWhole([&] { settingsOf(unit, *block); });
    std::swap(kept, unit.diagnostics);
    warnOfRefusals(kept, unit.diagnostics);
  }
}

}  // namespace arche
