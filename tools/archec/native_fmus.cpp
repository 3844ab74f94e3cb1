#include "tools/archec/native_fmus.h"

#include <filesystem>

#include "tools/archec/overwriting.h"
#include "tools/fmi/export/fmu_writer.h"
#include "tools/fmi/import/fmu_host.h"
#include "tools/fmi/import/fmu_launcher.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/load.h"
#include "tools/host/page/embedded.h"
#include "tools/host/shell.h"

namespace arche {

FmusAre fmusUnderRun() { return FmusAre::Simulated; }

LaunchFmus fmuLauncherOf(const Model& model, Time timeout) {
  return [launcher = std::make_shared<FmuLauncher>(model, timeout)](const Program& program, Time end) {
    return program.fmus.empty() ? nullptr : launcher->launch(program, end);
  };
}

void hostFmuIfAsked(std::span<const char* const> arguments) {
  if (arguments.size() == 4 && arguments[1] == kFmuHostCommand) hostFmu(arguments[2], arguments[3]);
}

int generateFmu(const GenOptions& options) {
  const std::optional<LoadedModel> loaded =
      loadModel(options.file, {.system = options.system, .platform = PlatformIs::On}, PlantIs::Absent);
  if (!loaded) return kExitRefused;
  const ExportedFmu fmu =
      writeFmu(*loaded, options.fmi.value_or(FmiVersion::Two), options.watch, embeddedFile("FMU-NOTICES").value_or(""));
  const std::string path = (makeFolder(std::filesystem::path(options.folder) / "fmu") / fmu.fileName).string();
  refuseOverwriting(loaded->paths, path);
  writeFile(path, fmu.archive);
  writeFile("-", concat("Wrote ", shellWord(path), ": ", fmu.summary, '\n'));
  return kExitOk;
}

}  // namespace arche
