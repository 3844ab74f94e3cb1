// What a compiled model says of itself.
#pragma once

#include "engine/compile/unit.h"
#include "tools/archec/store/listing.h"

namespace arche {

// Fills in the listing's components and traits, and a title or description that its manifest left out.
void summarise(const Unit& unit, Listing& listing);

}  // namespace arche
