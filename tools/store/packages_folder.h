// The folder of packages. They may be strangers' work, so nothing is read from outside it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/compile/model.h"
#include "tools/store/listing.h"

namespace arche {

// Paths are relative to the folder, so that a site does not tell where it was built. Each failure is a Refusal.
class PackagesFolder {
 public:
  explicit PackagesFolder(const std::string& path);

  // In order of their bytes, less those that start with a dot and the folder `skipped`.
  [[nodiscard]] std::vector<std::string> foldersIn(const std::string& path, const std::filesystem::path& skipped) const;
  // Likewise for plain files. A folder that cannot be read has none.
  [[nodiscard]] std::vector<std::string> filesIn(const std::string& path) const;
  // Where a file really is, once links are followed.
  [[nodiscard]] std::filesystem::path placeOf(const std::string& path) const;
  [[nodiscard]] bool hasFile(const std::string& path) const;
  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] SourceFile read(const std::string& path) const;
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

 private:
  [[nodiscard]] std::filesystem::path resolve(const std::string& path) const;
  [[nodiscard]] std::vector<std::filesystem::path> entriesOf(const std::string& path) const;

  std::filesystem::path root_;
};

// Whether `path` is `folder` or lies in it. Neither may hold a link or a `..`.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace arche
