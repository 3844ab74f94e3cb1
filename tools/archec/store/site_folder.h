// The folder that a site is written to. No link in it is followed, so nothing is written outside it.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "tools/archec/store/listing.h"

namespace arche {

constexpr std::string_view kPageEnding = ".html";
constexpr std::string_view kTryItEnding = ".sim.html";

// Each failure is a Refusal.
class SiteFolder {
 public:
  // Makes it, if need be.
  explicit SiteFolder(const std::string& path);

  void writeIndex(std::string_view page);
  // With an empty `tryIt`, the package has no such page.
  void writePackage(const PackageName& id, std::string_view page, std::string_view tryIt);
  // Removes the pages that an earlier run wrote for packages that this one has not. Other files stay.
  void removeStalePages() const;

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

 private:
  std::filesystem::path root_;
  std::set<std::filesystem::path> written_;
};

}  // namespace arche
