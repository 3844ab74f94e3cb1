// What the store's pages share. Their links are all relative, and their styles and scripts are inside them.
#pragma once

#include <string>
#include <string_view>

#include "tools/host/page/page.h"
#include "tools/store/listing.h"

namespace arche {

// How a later run knows the pages that it may remove.
constexpr std::string_view kPageOpening = "<!doctype html>\n<!-- Written by archec store site. -->\n";

struct StorePage {
  std::string title;
  std::string description;
  std::string toRoot;  // such as `../../`
  std::string main;    // HTML
};

std::string renderStorePage(const StorePage& page);

// A file in assets/.
std::string_view storeAsset(std::string_view name);

// One step of an address. The result is also safe in an attribute.
std::string escapeUrl(std::string_view text);

// To another package's page, from a page in an owner's folder.
std::string renderPackageLink(const PackageName& id);

// The package's facts, keywords and traits, as a list.
std::string renderTags(const Listing& listing);

// `folder` is the way to the owner's folder, ending in `/` unless it is empty. Nothing, when there is nothing to try.
std::string renderTryItLink(const Listing& listing, std::string_view folder);

}  // namespace arche
