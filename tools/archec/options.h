// What the command line asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/compile/model.h"

namespace arche {

struct SeriesOptions {
  std::string csv;
  std::string vcd;
  std::vector<std::string> watch;
  std::optional<Time> every;
};

struct SimOptions {
  std::string file;
  Selection selection;
  std::optional<Time> length;
  std::optional<std::uint64_t> seed;
  bool json = false;
  bool quiet = false;
  std::string html;
  std::vector<std::string> sends;
  std::vector<std::string> pushes;
  std::string inputsFile;
  SeriesOptions series;
};

}  // namespace arche
