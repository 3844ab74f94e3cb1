// Gives the compiler its way to the disk, and notes each path that it reads, so that a command can refuse to write over
// one.
#include "tools/host/load.h"

#include <utility>

#include "engine/base/text.h"
#include "engine/compile/unit.h"
#include "engine/program/unsimulated.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/world.h"

namespace arche {

void printUnsimulated(const Program& program, const std::vector<Index>& things) {
  std::string text;
  for (const Index thing : things) {
    appendPrintable(text, unsimulatedLine(program, thing));
    text += '\n';
  }
  printError(text);
}

Model openModel(const std::string& file, std::vector<std::string>& paths) {
  bool isInputNext = file == "-";
  const FileReader read = [&](const std::string& path) {
    if (!std::exchange(isInputNext, false)) return readSourceFile(paths.emplace_back(path));
    paths.emplace_back(file);
    return SourceFile{"", readFileOrInput(file)};
  };
  return {isInputNext ? "<stdin>" : file, read};
}

Model openModel(const std::string& file) {
  std::vector<std::string> unused;
  return openModel(file, unused);
}

void printDiagnostics(const Instance& instance) {
  const bool colour = errorsHaveColour();
  for (const Diagnostic& diagnostic : instance.diagnostics())
    printError(renderDiagnostic(instance.sources(), diagnostic, colour));
}

std::optional<LoadedModel> loadModel(const std::string& file, const Selection& selection, PlantIs plant) {
  std::vector<std::string> paths;
  std::string unused;
  std::optional<LoadedModel> loaded = loadModel(openModel(file, paths), selection, plant, unused);
  if (loaded) loaded->paths = std::move(paths);
  return loaded;
}

std::optional<LoadedModel> loadModel(Model model, const Selection& selection, PlantIs plant, std::string& errors) {
  BuiltSystem built = buildWholeModel(model, selection, plant);
  printDiagnostics(built.instance);
  for (const Diagnostic& diagnostic : built.instance.diagnostics()) {
    if (diagnostic.severity == Severity::Error) errors += renderDiagnostic(built.instance.sources(), diagnostic);
  }
  std::optional<Program> program = built.instance.takeProgram();
  if (!program) return std::nullopt;
  printUnsimulated(*program, program->listedUnsimulated);
  return LoadedModel{
      std::move(model),           std::move(*program),    std::move(built.plant), std::move(built.cases), {},
      std::move(built.paramUses), std::move(built.mujoco)};
}

const PlantBindings& mujocoPlantOf(const LoadedModel& loaded) {
  if (loaded.plant && !loaded.plant->isWebots) return *loaded.plant;
  std::string cure = "add `plant \"robot.xml\" { … }` to the system";
  for (const ComponentInfo& info : loaded.model.unit().components) {
    if (info.decl->plant && !info.decl->plant->isWebots)
      cure = "choose one that has, with --system " + info.decl->name.text;
  }
  throw Refusal(concat(loaded.program.system, " has no MuJoCo plant; ", cure));
}

std::string worldOf(const LoadedModel& loaded, const FileReader& read, const PoseTrack* poses) {
  return writeWorld(loaded.model.sources().name(0), mujocoPlantOf(loaded), read, poses);
}

}  // namespace arche
