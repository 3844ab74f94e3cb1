// The files that someone needs to use a package: its models, and what their plants load.
#pragma once

#include <string>
#include <vector>

#include "tools/store/package_model.h"

namespace arche {

struct OfferedFile {
  std::string path;  // in the packages folder
  std::string bytes;
  std::string fault;  // why it cannot be had; empty when it can
};

// The model's files, its plants' files with all that those name, and the `files` of each `arche.json` concerned.
std::vector<OfferedFile> gatherFiles(const PackagesFolder& packages, const PackageModel& model, const Listing& listing);

// It refuses what must not go into a site.
FileReader readerOfPublished(const PackagesFolder& packages);

// Without `.` and `..`.
std::string shownPath(const std::string& path);

}  // namespace arche
