// What the store says of one package. It is small and holds no model, so the listings of all packages can be kept while
// each page is written in turn.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace arche {

// Those of its two folders.
struct PackageName {
  std::string owner;
  std::string name;

  [[nodiscard]] std::string text() const { return owner + '/' + name; }
  [[nodiscard]] std::string mainFile() const { return text() + "/main.arche"; }
  auto operator<=>(const PackageName&) const = default;
};

// An `arche.json`.
struct Manifest {
  std::string title;
  std::string description;
  std::string version;
  std::string license;
  std::vector<std::string> keywords;
  std::vector<std::string> files;  // what it needs beyond those that its model names
};

struct Listing {
  PackageName id;
  Manifest about;  // with what the model says of itself where the file is silent
  std::vector<std::string> components;
  std::vector<std::string> traits;  // such as `Python` or `std.thermal`
  std::string runs;                 // the system to try; empty when it has none
  bool usesMujoco = false;          // its Try it page does
  std::string needs;                // what keeps a page from running its system, in a few words; else empty
  std::set<PackageName> imports;    // directly or not

  [[nodiscard]] bool canBeTried() const { return !runs.empty() && needs.empty(); }
};

}  // namespace arche
