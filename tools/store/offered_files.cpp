// Follows the names of files through Webots' formats. It only scans for names and does not parse, so a
// file that is broken or of a newer version still gives what it can.
#include "tools/store/offered_files.h"

#include <algorithm>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/check/loader.h"
#include "tools/host/mjcf.h"
#include "tools/store/manifest.h"

namespace arche {
namespace {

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
      std::string bytes = (isModel ? packages_.read(path) : readerOfPublished(packages_)(path)).bytes;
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

  void addMjcf(const std::string& main) {
    for (const MjcfFile& file : readMjcf(main, readerOfPublished(packages_))) add(file.path);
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
  const PackagesFolder& packages_;
  std::vector<OfferedFile> files_;
  std::set<std::string> paths_;
  std::size_t room_ = limits::kFileBytes;
};

}  // namespace

// A package may be a stranger's work, and could name `.git/config` as its plant.
FileReader readerOfPublished(const PackagesFolder& packages) {
  return [&packages](const std::string& path) {
    for (const std::filesystem::path& step : packages.placeOf(path)) {
      if (step.string().starts_with('.')) throw Refusal("hidden files are not published; rename it or its folder");
    }
    return packages.read(path);
  };
}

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
