// What a compiled model says of itself, so that a package with no `arche.json` still has a description and tags.
#pragma once

#include "tools/store/listing.h"
#include "tools/store/package_model.h"

namespace arche {

// Fills in the listing's components, traits and imports, and a title or description that its manifest left out.
// Only the package's own files speak for it.
void summarise(const PackageModel& model, Listing& listing);

}  // namespace arche
