// The files that MuJoCo reads for an MJCF: its includes, meshes, textures and so on.
#pragma once

#include <string>
#include <vector>

#include "engine/check/loader.h"

namespace arche {

struct MjcfFile {
  std::string path;  // without `.`, or any `..` that can go
  std::string bytes;
  std::string fault;    // why it cannot be had; empty when it can
  std::string namedAt;  // `file:line:column`; empty for the main one
};

// The main one comes first. Each is listed once.
std::vector<MjcfFile> readMjcf(const std::string& main, const FileReader& read);

}  // namespace arche
