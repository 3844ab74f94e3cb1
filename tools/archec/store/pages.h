// The store's own pages. Whatever a package says goes into them as text.
#pragma once

#include <span>
#include <string>

#include "engine/compile/unit.h"
#include "tools/archec/store/listing.h"

namespace arche {

std::string renderIndex(std::span<const Listing> listings);
std::string renderPackage(const Listing& listing, const Unit& unit);

}  // namespace arche
