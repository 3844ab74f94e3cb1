// The store's own pages. Whatever a package says goes into them as text.
#pragma once

#include <span>
#include <string>

#include "tools/host/mjcf.h"
#include "tools/host/page_contents.h"
#include "tools/store/listing.h"
#include "tools/store/offered_files.h"
#include "tools/store/package_model.h"

namespace arche {

std::string renderIndex(std::span<const Listing> listings);
// `all` is every package in the site, in order of their names.
std::string renderPackage(const Listing& listing, const PackageModel& model, std::span<const OfferedFile> files,
                          std::span<const Listing> all, std::string_view editLink);
// The page that `archec sim --html` writes, set to play by itself, under a bar that leads back to the store.
std::string renderTryIt(const PackageName& id, PageContents contents, std::string_view editLink);
// The playground, with a link back to the store. It takes the site's MuJoCo when a model needs that.
std::string renderStorePlayground(bool hasMujoco);
// To the playground, from a page in an owner's folder. Nothing, when the model is too large for a link.
std::string renderEditLink(const PackageName& id, const Model& model, const Selection& selection,
                           std::span<const MjcfFile> worlds);

}  // namespace arche
