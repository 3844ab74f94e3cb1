// The folder that a site is written to. No link in it is followed, so nothing is written outside it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/store/listing.h"

namespace arche {

constexpr std::string_view kPageEnding = ".html";
constexpr std::string_view kPlayground = "play.html";
constexpr std::string_view kSharedMujoco = "mujoco.js";
constexpr std::string_view kTryItEnding = ".sim.html";

// New pages wait in a hidden folder until `publish`. Unless that succeeds, the site is left as it was.
// Each failure is a Refusal.
class SiteFolder {
 public:
  explicit SiteFolder(const std::string& path);
  SiteFolder(const SiteFolder&) = delete;
  SiteFolder& operator=(const SiteFolder&) = delete;
  ~SiteFolder();

  // Whether an earlier run wrote a package's page here.
  [[nodiscard]] bool hasPackages() const;

  void addIndex(std::string_view page);
  void addPlayground(std::string_view page);
  void addMujoco(std::string_view script);
  // With an empty `tryIt`, the package has no such page.
  void addPackage(const PackageName& id, std::string_view page, std::string_view tryIt);
  // Puts the new pages in place, and removes the other pages of earlier runs. Other files stay.
  void publish();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

 private:
  using Path = std::filesystem::path;

  [[nodiscard]] std::vector<Path> packagePages() const;
  void makeFolder(const Path& path);
  Path newStagingPlace();
  void add(const Path& path, std::string_view page);
  void move(const Path& from, const Path& to);
  void setAside(const Path& path);

  Path root_;
  Path staging_;
  std::size_t stagedCount_ = 0;
  std::map<Path, Path> staged_;  // where each new page waits, by its place in the site
  // What the destructor undoes.
  std::vector<std::pair<Path, Path>> moves_;
  std::vector<Path> madeFolders_;
};

}  // namespace arche
