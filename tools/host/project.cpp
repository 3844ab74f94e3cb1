#include "tools/host/project.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "engine/base/base64.h"
#include "engine/base/json_writer.h"

namespace arche {

std::string writeProject(const Model& model, std::string_view name, const Selection& selection) {
  namespace fs = std::filesystem;
  std::map<fs::path, Index> files;
  const auto pathOf = [&](Index file) { return fs::absolute(model.sources().name(file)).lexically_normal(); };
  fs::path folder = pathOf(0).parent_path();
  for (const FileTree& tree : model.checked().files) {
    if (!tree.library.empty()) continue;
    const fs::path& path = files.emplace(pathOf(tree.file), tree.file).first->first;
    while (std::ranges::mismatch(folder, path).in1 != folder.end()) folder = folder.parent_path();
  }

  JsonWriter json;
  json.beginObject();
  json.key("format").value(1);
  json.key("name").value(name);
  json.key("main").value(pathOf(0).lexically_relative(folder).string());
  json.key("system").value(selection.system);
  json.key("platform").value(selection.platform == PlatformIs::On);
  json.key("files").beginObject();
  for (const auto& [path, file] : files)
    json.key(path.lexically_relative(folder).string()).value(model.sources().text(file));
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
