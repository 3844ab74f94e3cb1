// The store's front door: from a folder of packages to a static site, which any file server can host.
#pragma once

#include <string>

namespace arche {

struct StoreOptions {
  std::string packages;
  std::string folder;
};

// Gives the exit status. Throws a Refusal when no site can be written.
int buildStoreSite(const StoreOptions& options);

}  // namespace arche
