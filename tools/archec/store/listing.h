// What the store says of one package.
#pragma once

#include <string>
#include <vector>

namespace arche {

// Those of its two folders.
struct PackageName {
  std::string owner;
  std::string name;

  [[nodiscard]] std::string text() const { return owner + '/' + name; }
};

// An `arche.json`.
struct Manifest {
  std::string title;
  std::string description;
  std::string version;
  std::string license;
  std::vector<std::string> keywords;
};

struct Listing {
  PackageName id;
  Manifest about;  // with what the model says of itself where the file is silent
  std::vector<std::string> components;
  std::vector<std::string> traits;  // such as `Python` or `std.thermal`
  std::string runs;                 // the system of its Try it page; empty when it has none
  bool hasPlant = false;
};

}  // namespace arche
