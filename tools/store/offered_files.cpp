// Follows the names of files through MuJoCo's and Webots' formats. It only scans for names and parses neither, so a
// file that is broken or of a newer version still gives what it can.
#include "tools/store/offered_files.h"

#include <algorithm>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/check/loader.h"
#include "tools/store/manifest.h"

namespace arche {
namespace {

struct Attribute {
  std::string_view name;
  std::string_view value;
};

// Those of every tag, outside comments.
std::vector<Attribute> xmlAttributes(std::string_view xml) {
  constexpr std::size_t kEnd = std::string_view::npos;
  std::vector<Attribute> attributes;
  for (std::size_t at = 0; (at = xml.find_first_of("<\"'", at)) != kEnd;) {
    if (xml[at] == '<') {
      at = xml.substr(at).starts_with("<!--") ? xml.find("-->", at) : at + 1;
      continue;
    }
    const std::size_t closing = xml.find(xml[at], at + 1);
    if (closing == kEnd) break;
    std::string_view name = xml.substr(0, xml.substr(0, at).find_last_not_of("= \t\r\n") + 1);
    name.remove_prefix(name.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
    attributes.push_back({name, xml.substr(at + 1, closing - at - 1)});
    at = closing + 1;
  }
  return attributes;
}

// The strings of a Webots world or PROTO, outside comments.
std::vector<std::string_view> webotsStrings(std::string_view text) {
  std::vector<std::string_view> strings;
  for (std::size_t at = 0; (at = text.find_first_of("#\"", at)) != std::string_view::npos;) {
    std::size_t end = at + 1;
    const bool isString = text[at] == '"';
    while (end < text.size() && text[end] != (isString ? '"' : '\n')) end += isString && text[end] == '\\' ? 2U : 1U;
    if (isString) strings.push_back(text.substr(at + 1, end - at - 1));
    at = end + 1;
  }
  return strings;
}

class FileGatherer {
 public:
  explicit FileGatherer(const PackagesFolder& packages) : packages_(packages) {}

  std::vector<OfferedFile> take() { return std::move(files_); }

  // Gives its bytes, or nothing when it is there already or cannot be had.
  std::string add(const std::string& path, bool isModel = false) {
    OfferedFile file{shownPath(path)};
    if (!paths_.insert(file.path).second) return "";
    try {
      if (!isModel) requireFitToPublish(path);
      std::string bytes = packages_.read(path).bytes;
      if (!isModel && bytes.size() > room_) {
        throw Refusal(concat("a page holds ", limits::kFileBytes >> 20U, " MB of such files at most"));
      }
      if (!isModel) room_ -= bytes.size();
      file.bytes = std::move(bytes);
    } catch (const Refusal& refusal) {
      file.fault = refusal.what();
    }
    return files_.emplace_back(std::move(file)).bytes;
  }

  // MuJoCo looks for a file from the main one's folder, or a folder that `compiler` names, or else beside the file that
  // names it.
  void addMjcf(const std::string& main) {
    std::vector<std::string> folders{""};
    std::vector<std::pair<std::string, std::string>> assets;  // each name, after the file that has it
    // Included files are read first, since any of them may name a folder for the assets.
    for (std::vector<std::string> open{main}; !open.empty();) {
      const std::string path = std::move(open.back());
      open.pop_back();
      const std::string xml = add(path);
      for (const auto& [name, value] : xmlAttributes(xml)) {
        if (name == "meshdir" || name == "texturedir" || name == "assetdir") folders.push_back(concat(value, '/'));
        if (!name.starts_with("file") || value.empty()) continue;
        if (value.ends_with(".xml") || value.ends_with(".mjcf")) {
          open.push_back(firstPresent({pathBeside(main, value), pathBeside(path, value)}));
        } else {
          assets.emplace_back(path, value);
        }
      }
    }

    // The folder that was named last is tried first.
    std::ranges::reverse(folders);
    for (const auto& [namer, name] : assets) {
      std::vector<std::string> places;
      places.reserve(folders.size() + 1);
      for (const std::string& folder : folders) places.push_back(pathBeside(main, folder + name));
      places.push_back(pathBeside(namer, name));
      add(firstPresent(places));
    }
  }

  // A `plant webots` block names no file, so this takes what a Webots project has in the usual places.
  void addWebotsProject(const std::string& folder) {
    if (packages_.hasFile(folder + "/manifest.json")) add(folder + "/manifest.json");
    std::vector<std::string> open;
    for (const std::string& name : packages_.filesIn(folder + "/worlds")) {
      if (name.ends_with(".wbt")) open.push_back(concat(folder, "/worlds/", name));
    }
    for (std::size_t next = 0; next < open.size(); ++next) {
      const std::string path = open[next];
      const std::string text = add(path);
      if (!path.ends_with(".wbt") && !path.ends_with(".proto")) continue;
      for (const std::string_view name : webotsStrings(text)) {
        if (std::string named = pathBeside(path, name); packages_.hasFile(named)) open.push_back(std::move(named));
      }
    }
  }

  void addListed(const PackageName& id) {
    const std::string path = id.text() + "/arche.json";
    std::vector<std::string> names;
    try {
      std::vector<std::string> warnings;
      names = readManifest(packages_.read(path).bytes, warnings).files;
    } catch (const Refusal&) {
      // It is absent, or was reported when its own package was checked.
      return;
    }
    for (const std::string& name : names) add(pathBeside(path, name));
  }

 private:
  // A package may be a stranger's work, and could name `.git/config` as its plant.
  void requireFitToPublish(const std::string& path) const {
    for (const std::filesystem::path& step : packages_.placeOf(path)) {
      if (step.string().starts_with('.')) throw Refusal("hidden files are not published; rename it or its folder");
    }
  }

  [[nodiscard]] std::string firstPresent(const std::vector<std::string>& paths) const {
    const auto found = std::ranges::find_if(paths, [&](const std::string& path) { return packages_.hasFile(path); });
    return found == paths.end() ? paths[0] : *found;
  }

  const PackagesFolder& packages_;
  std::vector<OfferedFile> files_;
  std::set<std::string> paths_;
  std::size_t room_ = limits::kFileBytes;
};

}  // namespace

std::string shownPath(const std::string& path) {
  return decodeText(std::filesystem::path(path).lexically_normal().string()).text;
}

std::vector<OfferedFile> gatherFiles(const PackagesFolder& packages, const PackageModel& model,
                                     const Listing& listing) {
  const Unit& unit = model.unit();
  FileGatherer gatherer(packages);
  for (const FileTree& file : unit.files) {
    if (file.library.empty())
      gatherer.add(file.file == 0 ? listing.id.mainFile() : unit.sources.name(file.file), !file.isData);
  }
  for (const ComponentInfo& info : unit.components) {
    const std::optional<PlantDecl>& plant = info.decl->plant;
    if (!plant) continue;
    const Index file = plant->keyword.file;
    if (plant->isWebots) {
      gatherer.addWebotsProject(model.origin(file).value_or(listing.id).text());
    } else {
      gatherer.addMjcf(pathBeside(unit.sources.name(file), plant->file.text));
    }
  }
  gatherer.addListed(listing.id);
  for (const PackageName& id : listing.imports) gatherer.addListed(id);
  return gatherer.take();
}

}  // namespace arche
