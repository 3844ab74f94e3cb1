// `archec sim --serve`. It builds the model again whenever one of its files changes, and the page asks for the result.
// See player/src/served/main.tsx.
#include <algorithm>
#include <filesystem>
#include <map>

#include "engine/base/json_writer.h"
#include "engine/program/stored_form.h"
#include "tools/archec/commands.h"
#include "tools/archec/serving/page_server.h"
#include "tools/archec/single_run.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/naming.h"
#include "tools/host/page/page.h"

namespace arche {
namespace {

// Looking at a few files this often costs nothing, and also sees an editor that saves by renaming, and any file system.
constexpr std::chrono::milliseconds kLookEvery{50};

void refuseOtherWork(const SimOptions& options) {
  const auto refuseIf = [](bool isAsked, std::string_view flag) {
    if (isAsked) throw Refusal(concat("--serve shows a page that runs the model itself, so it cannot go with ", flag));
  };
  for (const auto& [flag, path] : options.outputsByFlag()) refuseIf(!path.empty(), flag);
  refuseIf(options.json, "--json");
  refuseIf(!options.plant.command.empty(), "--plant");
  refuseIf(!options.sweeps.empty(), "--sweep");
  refuseIf(options.filter.isAsked(), "a filter of the trace");
  refuseIf(options.runsTests() || !options.test.caseId.empty(), "tests; its Cases tab runs them");
  refuseIf(options.file == "-" || options.inputsFile == "-", "standard input; name a file");
}

// It also tells a file that is missing from one that is there.
auto stampOf(const std::string& path) {
  std::error_code ignored;
  return std::pair(std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored));
}

class ServedModel {
 public:
  explicit ServedModel(SimOptions options) : options_(std::move(options)) {}

  [[nodiscard]] bool hasChanged() const {
    return std::ranges::any_of(stamps_, [](const auto& file) { return stampOf(file.first) != file.second; });
  }

  // As JSON. With errors it still has the last run that was good, for a page that is opened now.
  std::string build() {
    std::string errors;
    try {
      compile(errors);
    } catch (const Refusal& refusal) {
      printMessage("error", refusal.what());
      errors = refusal.what();
    }
    JsonWriter json;
    json.beginObject();
    json.key("errors").value(errors);
    json.key("program").value(program_);
    json.key("setup").value(setup_);
    json.key("world").value(world_);
    json.key("needsScripts").value(needsScripts_);
    json.endObject();
    return json.take();
  }

 private:
  // The stamp is taken first, so a save that comes while the file is read is seen at the next look.
  SourceFile read(const std::string& path) {
    stamps_.emplace(path, stampOf(path));
    return readSourceFile(path);
  }

  void compile(std::string& errors) {
    stamps_.clear();
    Model model(options_.file, [this](const std::string& path) { return read(path); });
    const std::optional<LoadedModel> loaded =
        loadModel(std::move(model), options_.selection, options_.plantIs(), errors);
    if (!loaded) return;
    if (options_.plant.isBuiltIn)
      options_.world = worldOf(*loaded, [this](const std::string& path) { return read(path); });
    const std::string& inputs = options_.inputsFile;
    if (!inputs.empty()) options_.savedInputs = naming(inputs, [&] { return read(inputs).bytes; });
    const PageContents page = livePage(*loaded, options_);
    requirePlots(*page.program, page.setup);
    program_ = writeProgramText(*page.program);
    setup_ = writeSetup(*page.program, page.setup);
    world_ = page.setup.world;
    needsScripts_ = !page.program->scripts.source.empty();
  }

  SimOptions options_;
  std::map<std::string, decltype(stampOf(""))> stamps_;
  std::string program_;
  std::string setup_;
  std::string world_;
  bool needsScripts_ = false;
};

}  // namespace

int serve(SimOptions options) {
  refuseOtherWork(options);
  // A model with errors may be mended, but a name that is no file is a slip.
  naming(options.file, [&] { return readFile(options.file); });
  const std::string page = renderServedPage(options.plant.isBuiltIn);
  PageServer server(options.port.value_or(0));
  server.publish("/", "text/html; charset=utf-8", page);
  ServedModel model(std::move(options));
  const auto publishRun = [&] {
    const std::string run = model.build();
    server.publish("/run", "application/json", run);
    server.publish("/version", "text/plain", concat(std::hash<std::string>()(run)));
  };
  publishRun();
  catchSignals();
  writeFile("-", concat("Serving http://127.0.0.1:", server.port(), "/ until Ctrl-C\n"));
  while (!wasInterrupted()) {
    PageServer::wait(kLookEvery);
    if (!model.hasChanged()) continue;
    printMessage("note", "a file has changed, so the model is built again");
    publishRun();
  }
  return kExitOk;
}

}  // namespace arche
