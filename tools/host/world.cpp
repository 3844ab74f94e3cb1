// Paths are compared by their text alone, since the npm package and the playground have no disk to ask.
#include "tools/host/world.h"

#include <algorithm>
#include <filesystem>

#include "engine/base/base64.h"
#include "engine/base/json_writer.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

// The working folder is the empty path, and the folders round it are made of `..` alone.
bool holds(const fs::path& folder, const fs::path& file) {
  if (folder.is_absolute() != file.is_absolute()) return false;
  const auto rises = [](const fs::path& path) { return std::ranges::count(path, fs::path("..")); };
  if (rises(folder) == std::distance(folder.begin(), folder.end())) return rises(file) <= rises(folder);
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

fs::path around(const fs::path& folder) {
  return folder.empty() || folder.filename() == ".." ? folder / ".." : folder.parent_path();
}

bool hasManifest(const fs::path& folder, const FileReader& read) {
  try {
    read((folder / "arche.json").string());
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

std::vector<MjcfFile> readWithinPackage(const std::string& model, const std::string& mjcf, const FileReader& read) {
  const fs::path main = fs::path(mjcf).lexically_normal();
  const fs::path own = fs::path(model).lexically_normal();
  fs::path package = main.parent_path();
  while (own.is_absolute() == main.is_absolute() && !holds(package, own)) package = around(package);

  return readMjcf(mjcf, [&](const std::string& path) {
    constexpr int kMostLevels = 8;
    fs::path folder = package;
    for (int level = 0; level < kMostLevels; ++level, folder = around(folder)) {
      if (holds(folder, path) && (level == 0 || hasManifest(folder, read))) return read(path);
      if (!holds(folder, path) && hasManifest(folder, read)) break;
    }
    throw Refusal(
        "it is outside the package; name it by a relative path within the model's folder, or mark a folder round both "
        "as the package with an arche.json");
  });
}

std::vector<MjcfFile> readWorldsOf(const Model& model, const FileReader& read) {
  const Sources& sources = model.sources();
  std::vector<MjcfFile> files;
  for (const FileTree& tree : model.checked().files) {
    for (const ComponentDecl& component : tree.components) {
      if (!component.plant || component.plant->isWebots) continue;
      const std::string mjcf = pathBeside(sources.name(tree.file), component.plant->file.text);
      for (MjcfFile& file : readWithinPackage(sources.name(0), mjcf, read)) {
        if (file.fault.empty()) files.push_back(std::move(file));
      }
    }
  }
  return files;
}

std::string writeWorld(const std::string& model, const PlantBindings& plant, const FileReader& read,
                       const PoseTrack* poses) {
  const std::vector<MjcfFile> files = readWithinPackage(model, plant.file, read);
  JsonWriter json;
  json.beginObject();
  json.key("files").array(files, [&](const MjcfFile& file) {
    if (!file.fault.empty()) {
      throw Refusal(concat(file.namedAt.empty() ? plant.place : file.namedAt, ": Error opening file '", file.path,
                           "': ", file.fault));
    }
    json.array(std::vector{file.path, toBase64(file.bytes)});
  });
  if (poses != nullptr) {
    const std::span<const std::byte> bytes = std::as_bytes(poses->numbers());
    json.key("poses").beginObject();
    json.key("every").value(poses->every());
    json.key("width").value(poses->width());
    json.key("floats").value(toBase64({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    json.endObject();
  }
  json.endObject();
  return json.take();
}

}  // namespace arche
