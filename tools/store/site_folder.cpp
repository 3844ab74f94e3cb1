// Pages are written to a staging folder and then moved into place. Each move is noted, so that a failure half way can
// be undone and leaves the old site whole.
#include "tools/store/site_folder.h"

#include <ranges>

#include "engine/base/text.h"
#include "tools/host/files.h"
#include "tools/store/html.h"
#include "tools/store/packages_folder.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

fs::file_type typeOf(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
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
  root_ = fs::weakly_canonical(fs::absolute(path, failure), failure);
  if (failure) throw Refusal(concat("cannot make the folder ", path, ": ", failure.message()));
  if (!root_.has_filename()) root_ = root_.parent_path();
  staging_ = root_ / ".archec-staging";
}

SiteFolder::~SiteFolder() {
  std::error_code ignored;
  bool isRestored = true;
  for (const auto& [from, to] : std::views::reverse(moves_)) {
    std::error_code failure;
    fs::rename(to, from, failure);
    if (failure) isRestored = false;
  }
  // Otherwise it holds the only copy of an old page.
  if (stagedCount_ > 0 && isRestored) fs::remove_all(staging_, ignored);
  for (const fs::path& folder : std::views::reverse(madeFolders_)) fs::remove(folder, ignored);
}

bool SiteFolder::hasPackages() const { return !packagePages().empty(); }

std::vector<fs::path> SiteFolder::packagePages() const {
  std::vector<fs::path> pages;
  for (const fs::path& owner : entriesOf(root_ / "p")) {
    for (const fs::path& page : entriesOf(owner)) {
      if (isStorePage(page)) pages.push_back(page);
    }
  }
  return pages;
}

void SiteFolder::makeFolder(const fs::path& path) {
  const fs::file_type type = typeOf(path);
  if (type == fs::file_type::symlink) {
    throw Refusal(concat(path.string(), " is a link, which could lead outside the site; remove it"));
  }
  if (type == fs::file_type::not_found || isWithin(path.parent_path(), root_)) makeFolder(path.parent_path());
  std::error_code failure;
  if (type != fs::file_type::directory && fs::create_directory(path, failure)) madeFolders_.push_back(path);
  if (failure) throw Refusal(concat("cannot make the folder ", path.string(), ": ", failure.message()));
}

fs::path SiteFolder::newStagingPlace() {
  if (stagedCount_++ == 0) {
    // A run that was killed may have left one.
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
    makeFolder(staging_);
  }
  return staging_ / concat(stagedCount_);
}

void SiteFolder::add(const fs::path& path, std::string_view page) {
  const fs::path staged = newStagingPlace();
  writeFile(staged.string(), page);
  std::error_code ignored;
  if (typeOf(path) == fs::file_type::regular) fs::permissions(staged, fs::status(path, ignored).permissions(), ignored);
  staged_.emplace(path, staged);
}

void SiteFolder::addIndex(std::string_view page) { add(root_ / "index.html", page); }

void SiteFolder::addPlayground(std::string_view page) { add(root_ / kPlayground, page); }

void SiteFolder::addMujoco(std::string_view script) { add(root_ / kSharedMujoco, script); }

void SiteFolder::addPackage(const PackageName& id, std::string_view page, std::string_view tryIt) {
  const fs::path folder = root_ / "p" / id.owner;
  add(folder / concat(id.name, kPageEnding), page);
  if (!tryIt.empty()) add(folder / concat(id.name, kTryItEnding), tryIt);
}

void SiteFolder::move(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  fs::rename(from, to, failure);
  if (failure) {
    throw Refusal(concat("cannot change ", (isWithin(to, staging_) ? from : to).string(), ": ", failure.message()));
  }
  moves_.emplace_back(from, to);
}

void SiteFolder::setAside(const fs::path& path) {
  const fs::file_type type = typeOf(path);
  if (type == fs::file_type::directory) throw Refusal(concat(path.string(), " is a folder where a page goes; move it"));
  if (type != fs::file_type::not_found) move(path, newStagingPlace());
}

void SiteFolder::publish() {
  const std::vector<fs::path> oldPages = packagePages();
  for (const auto& [path, staged] : staged_) {
    makeFolder(path.parent_path());
    setAside(path);
    move(staged, path);
  }
  for (const fs::path& page : oldPages) {
    for (const fs::path& path : {page, fs::path(page).replace_extension(kTryItEnding)}) {
      if (!staged_.contains(path)) setAside(path);
    }
  }
  moves_.clear();
  madeFolders_.clear();
  // This removes only the folders that are now empty.
  std::error_code ignored;
  for (const fs::path& page : oldPages) fs::remove(page.parent_path(), ignored);
}

}  // namespace arche
