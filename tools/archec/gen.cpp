// `archec gen --target mujoco`: writes the Python bridge and the model's bindings. The bridge is the same for every
// model, and all that differs is in bindings.json.
#include <filesystem>
#include <span>

#include "engine/base/embedded_file.h"
#include "engine/base/json_writer.h"
#include "engine/base/text.h"
#include "engine/compile/unit.h"
#include "engine/drive/plant/bindings_json.h"
#include "tools/archec/commands.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/load.h"
#include "tools/host/shell.h"

namespace arche {

// The Python files in tools/mujoco.
std::span<const EmbeddedFile> mujocoBridgeFiles();

namespace {

namespace fs = std::filesystem;

// A keyframe may set a command, or a param that noise or a gain reads, so each has bindings of its own.
// When one does not build, this says why and gives nothing.
std::optional<std::string> bindingsFile(const LoadedModel& loaded, const std::string& mjcf) {
  const Model& model = loaded.model;
  std::vector<std::string> keyframes{""};
  for (const KeyframeDecl& keyframe : model.unit().components[loaded.program.parts[0].component].decl->keyframes) {
    keyframes.push_back(keyframe.name.text);
  }
  JsonWriter json;
  json.beginObject();
  json.key("format").value(1);
  json.key("bindings").beginObject();
  for (const std::string& keyframe : keyframes) {
    const BuiltSystem built = buildWholeModel(model, {loaded.program.system, keyframe}, PlantIs::Present);
    if (built.instance.hasErrors()) {
      printDiagnostics(built.instance);
      return std::nullopt;
    }
    json.newLine().key(keyframe).next() += bindingsJson(built.instance.program(), *built.plant, mjcf);
  }
  json.endObject();
  json.endObject();
  return json.take() + '\n';
}

}  // namespace

int generateMujocoBridge(const GenOptions& options) {
  if (options.fmi || !options.watch.empty()) throw Refusal("--fmi and --watch go with --target fmu");
  std::optional<LoadedModel> loaded = loadModel(options.file, {.system = options.system}, PlantIs::Present);
  if (!loaded) return kExitRefused;
  const PlantBindings& bindings = mujocoPlantOf(*loaded);

  // A missing MJCF is reported here, at its place in the model, and not later by Python.
  try {
    readFile(bindings.file);
  } catch (const Refusal& refusal) {
    const Span& span = loaded->model.unit().components[loaded->program.parts[0].component].decl->plant->file.span;
    const Diagnostic fault{Severity::Error, span, concat("cannot read ", bindings.file, ": ", refusal.what())};
    printError(renderDiagnostic(loaded->model.sources(), fault, errorsHaveColour()));
    return kExitRefused;
  }

  const fs::path folder = makeFolder(fs::path(options.folder) / "mujoco");
  // The MJCF is used where it is, so that its includes and meshes are found and an edit needs no new bridge.
  const fs::path mjcf = fs::absolute(bindings.file);
  const std::optional<std::string> json =
      bindingsFile(*loaded, (fs::proximate(mjcf.parent_path(), folder) / mjcf.filename()).generic_string());
  if (!json) return kExitRefused;

  // Nothing is written until every keyframe has built.
  writeFile((folder / "bindings.json").string(), *json);
  for (const EmbeddedFile& file : mujocoBridgeFiles()) writeFile((folder / file.name).string(), file.content);

  Output output;
  const std::string bridge = shellWord((folder / "plant_bridge.py").string());
  append(output.text(), "Wrote ", bridge, ". Run it with:\n  archec sim ", shellWord(options.file),
         options.system.empty() ? "" : " --system " + shellWord(options.system), " --plant ", bridge, '\n');
  output.flush();
  return kExitOk;
}

}  // namespace arche
