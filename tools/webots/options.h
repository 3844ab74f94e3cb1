// The command line of arche-webots. Its flags choose among the bridge's modes, and those that do not go together are
// refused before Webots is waited for.
#pragma once

#include <string>

#include "tools/webots/model/controller.h"

namespace arche::webots {

struct Options {
  std::string bundleRoot;
  std::string endpoint;
  std::string model;
  Selection selection;
  RunOptions run;
  bool isPlant = false;
  std::string reply;  // to --help or --version, which is then all that is asked
};

// Throws a Refusal.
Options readOptions(int argc, char** argv, std::string_view version);

}  // namespace arche::webots
