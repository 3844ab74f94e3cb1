// Reads a package's `arche.json`, which says what a model cannot: its version, licence, keywords and further files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/store/listing.h"

namespace arche {

// Takes any encoding that a model may have. Throws a Refusal.
// Other tools may keep keys of their own in the file, so an unknown one gets a warning only when it looks like a slip.
Manifest readManifest(std::string_view bytes, std::vector<std::string>& warnings);

}  // namespace arche
