#include "tools/archec/store/site_folder.h"

#include <vector>

#include "engine/program/text.h"
#include "tools/archec/files.h"
#include "tools/archec/store/html.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

fs::file_type typeOf(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

void makeFolder(const fs::path& path) {
  if (typeOf(path) == fs::file_type::symlink) {
    throw Refusal(concat(path.string(), " is a link, which could lead outside the site; remove it"));
  }
  std::error_code failure;
  fs::create_directory(path, failure);
  if (failure) throw Refusal(concat("cannot make the folder ", path.string(), ": ", failure.message()));
}

void removeFile(const fs::path& path) {
  std::error_code failure;
  fs::remove(path, failure);
  if (failure) throw Refusal(concat("cannot remove ", path.string(), ": ", failure.message()));
}

void writeFile(const fs::path& path, std::string_view text) {
  const fs::file_type type = typeOf(path);
  if (type != fs::file_type::regular && type != fs::file_type::not_found) removeFile(path);
  OutputFile file(path.string());
  file.write(text);
  file.commit();
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  if (typeOf(folder) != fs::file_type::directory) return entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  return entries;
}

bool isStorePage(const fs::path& path) {
  if (path.extension() != kPageEnding || typeOf(path) != fs::file_type::regular) return false;
  try {
    return readFile(path.string()).starts_with(kPageOpening);
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

SiteFolder::SiteFolder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (!failure) root_ = fs::canonical(path, failure);
  if (failure) throw Refusal(concat("cannot make the folder ", path, ": ", failure.message()));
}

void SiteFolder::writeIndex(std::string_view page) { writeFile(root_ / "index.html", page); }

void SiteFolder::writePackage(const PackageName& id, std::string_view page, std::string_view tryIt) {
  const fs::path folder = root_ / "p" / id.owner;
  makeFolder(folder.parent_path());
  makeFolder(folder);
  const fs::path pagePath = folder / concat(id.name, kPageEnding);
  const fs::path tryItPath = folder / concat(id.name, kTryItEnding);
  tryIt.empty() ? removeFile(tryItPath) : writeFile(tryItPath, tryIt);
  writeFile(pagePath, page);
  written_.insert({pagePath, tryItPath});
}

void SiteFolder::removeStalePages() const {
  for (const fs::path& owner : entriesOf(root_ / "p")) {
    bool hadPages = false;
    for (const fs::path& page : entriesOf(owner)) {
      if (written_.contains(page) || !isStorePage(page)) continue;
      removeFile(fs::path(page).replace_extension(kTryItEnding));
      removeFile(page);
      hadPages = true;
    }
    if (hadPages && entriesOf(owner).empty()) removeFile(owner);
  }
}

}  // namespace arche
