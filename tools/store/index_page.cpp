// The front page, with a card for each package. Every card is in the HTML and the search only hides some, so the page
// needs no server and can be read without scripts.
#include "engine/base/text.h"
#include "tools/store/html.h"
#include "tools/store/pages.h"
#include "tools/store/site_folder.h"

namespace arche {
namespace {

// The search reads a card's text, and these words beside it.
std::string hiddenWords(const Listing& listing) {
  std::string words;
  for (const std::string& component : listing.components) append(words, component, ' ');
  return escapeHtml(words);
}

std::string renderCard(const Listing& listing) {
  const std::string folder = concat("p/", escapeUrl(listing.id.owner), '/');
  const Manifest& about = listing.about;
  std::string html = concat(R"(<li class="card" data-words=")", hiddenWords(listing), "\">\n");
  append(html, R"(<h2><a href=")", folder, escapeUrl(listing.id.name), kPageEnding, R"("><span class="owner">)",
         escapeHtml(listing.id.owner), "/</span>", escapeHtml(listing.id.name), "</a></h2>\n");
  if (!about.title.empty()) append(html, R"(<p class="title" dir="auto">)", escapeHtml(about.title), "</p>\n");
  if (!about.description.empty()) {
    append(html, R"(<p class="description" dir="auto">)", escapeHtml(about.description), "</p>\n");
  }
  append(html, R"(<div class="foot">)", renderTags(listing), renderTryItLink(listing, folder), "</div></li>\n");
  return html;
}

}  // namespace

std::string renderIndex(std::span<const Listing> listings) {
  const std::string description = "Models to read, reuse and run. Try one in your browser, with nothing to install.";
  std::string main = concat("<h1>Packages</h1>\n<p class=\"lead\">", description, "</p>\n");
  main += R"(<form id="search" role="search" hidden>
<input type="search" name="q" aria-label="Search the packages" placeholder="Search names, descriptions and components"
  autocomplete="off">
</form>
)";
  append(main, R"(<p id="count" role="status">)", listings.size(), listings.size() == 1 ? " package" : " packages",
         "</p>\n<ul id=\"packages\" class=\"cards\">\n");
  for (const Listing& listing : listings) main += renderCard(listing);
  append(main, "</ul>\n<script>\n", storeAsset("search.js"), "</script>\n");
  return renderStorePage({"Arche store", description, "", main});
}

}  // namespace arche
