// `archec playground`. A model with errors is welcome, since the page is where they get mended.
#include <filesystem>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "tools/archec/commands.h"
#include "tools/archec/overwriting.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/load.h"
#include "tools/host/naming.h"
#include "tools/host/page/page.h"
#include "tools/host/project.h"
#include "tools/host/world.h"

namespace arche {
namespace {

// The browser's storage holds a draft of it.
constexpr std::size_t kLargestProject = 8U << 20U;

std::string projectOf(const PlaygroundOptions& options) {
  if (options.file == "-") throw Refusal("the playground needs a file that has a name; save the model first");
  if (decodeText(naming(options.file, [&] { return readFile(options.file); })).firstFault)
    throw Refusal(concat(options.file, ": this is not UTF-8 text; save the file as UTF-8"));
  std::vector<std::string> paths;
  const Model model = openModel(options.file, paths);
  const std::vector<MjcfFile> worlds =
      options.hasMujoco ? readWorldsOf(model, readSourceFile) : std::vector<MjcfFile>();
  for (const MjcfFile& file : worlds) paths.push_back(file.path);
  refuseOverwriting(paths, options.out);

  const std::filesystem::path path = std::filesystem::absolute(options.file).lexically_normal();
  const std::string name = (path.filename() == "main.arche" ? path.parent_path().filename() : path.stem()).string();
  std::string project = writeProject(model, decodeText(name).text, {}, worlds);
  if (project.size() > kLargestProject) {
    throw Refusal(concat("the playground holds ", kLargestProject >> 20U,
                         " MB of files at most; use `archec sim --serve` and an editor"));
  }
  return project;
}

}  // namespace

int writePlayground(const PlaygroundOptions& options) {
  writeFile(options.out, renderPlayground(options.file.empty() ? "null" : projectOf(options), options.hasMujoco));
  return kExitOk;
}

}  // namespace arche
