#include "tools/host/project.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "engine/base/base64.h"
#include "engine/base/encoding.h"
#include "engine/base/json_writer.h"
#include "engine/check/fmu_component.h"

namespace arche {
namespace {

// A mesh, a texture or an FMU is kept as text too, which starts with this.
constexpr std::string_view kBytesMark = "data:;base64,";

}  // namespace

std::string writeProject(const Model& model, std::string_view name, const Selection& selection,
                         std::span<const MjcfFile> worlds) {
  namespace fs = std::filesystem;
  const auto pathOf = [](const std::string& path) { return fs::absolute(path).lexically_normal(); };
  const fs::path main = pathOf(model.sources().name(0));
  std::map<fs::path, std::string> files;
  for (const FileTree& tree : model.checked().files) {
    if (!tree.library.empty()) continue;
    files.emplace(pathOf(model.sources().name(tree.file)),
                  tree.fmuBlock == nullptr ? std::string(model.sources().text(tree.file))
                                           : concat(kBytesMark, toBase64(tree.fmuBlock->fmu->archive)));
  }
  for (const MjcfFile& file : worlds) {
    const bool isText = file.path.ends_with(".xml") || file.path.ends_with(".mjcf");
    files.emplace(pathOf(file.path), isText ? decodeText(file.bytes).text : concat(kBytesMark, toBase64(file.bytes)));
  }
  fs::path folder = main.parent_path();
  for (const auto& [path, text] : files) {
    while (std::ranges::mismatch(folder, path).in1 != folder.end()) folder = folder.parent_path();
  }

  JsonWriter json;
  json.beginObject();
  json.key("format").value(1);
  json.key("name").value(name);
  json.key("main").value(main.lexically_relative(folder).string());
  json.key("system").value(selection.system);
  json.key("platform").value(selection.platform == PlatformIs::On);
  json.key("files").beginObject();
  for (const auto& [path, text] : files) json.key(path.lexically_relative(folder).string()).value(text);
  json.endObject();
  json.endObject();
  return json.take();
}

std::optional<std::string> linkFragment(std::string_view project) {
  // Firefox takes no longer address.
  constexpr std::size_t kLongestFragment = 1'000'000;
  std::string fragment = "v1.json." + toBase64(project);
  return fragment.size() <= kLongestFragment ? std::optional(std::move(fragment)) : std::nullopt;
}

}  // namespace arche
