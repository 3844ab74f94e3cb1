// One package's page: what it is, its cards, its files and its source. All of it is in the one file, downloads
// included.
#include <algorithm>

#include "engine/base/base64.h"
#include "engine/base/text.h"
#include "tools/store/cards.h"
#include "tools/store/html.h"
#include "tools/store/pages.h"
#include "tools/store/source_view.h"

namespace arche {
namespace {

std::string sizeText(std::size_t bytes) {
  if (bytes < 1000) return concat(bytes, bytes == 1 ? " byte" : " bytes");
  return bytes < 10'000'000 ? concat((bytes + 500) / 1000, " KB") : concat((bytes + 500'000) / 1'000'000, " MB");
}

std::string renderTrial(const Listing& listing, std::string_view editLink) {
  const std::string_view noEdit =
      editLink.empty() ? " It is too large to open by a link; download its files to edit it." : "";
  if (listing.runs.empty())
    return concat("<p class=\"trial\">", editLink, "<span>Nothing in this package runs by itself.", noEdit,
                  "</span></p>\n");
  if (!listing.needs.empty()) {
    return concat("<p class=\"trial\">", editLink, "<span><code>", escapeHtml(listing.runs),
                  "</code> cannot run in your browser: ", listing.needs, ".", noEdit, "</span></p>\n");
  }
  return concat("<p class=\"trial\">", renderTryItLink(listing, ""), editLink, "<span>Runs <code>",
                escapeHtml(listing.runs), "</code> in your browser", listing.usesMujoco ? ", with MuJoCo" : "", ".",
                noEdit, "</span></p>\n");
}

// A package that is left out has no page to link to.
std::string renderImports(const Listing& listing, std::span<const Listing> all) {
  std::string html;
  for (const PackageName& id : listing.imports) {
    const bool hasPage = std::ranges::binary_search(all, id, {}, &Listing::id);
    append(html, html.empty() ? "" : ", ", hasPage ? renderPackageLink(id) : escapeHtml(id.text()));
  }
  return html.empty() ? "" : concat("<p class=\"imports\">Imports ", html, "</p>\n");
}

// The bytes are in the page. As files of the site, a stranger's HTML or SVG would run at the store's address.
std::string renderFiles(const PackageName& id, std::span<const OfferedFile> files) {
  std::string html = "<h2>Files</h2>\n<ul id=\"files\" class=\"files\">\n";
  for (const OfferedFile& file : files) {
    const std::string path = escapeHtml(file.path);
    if (!file.fault.empty()) {
      append(html, "<li><code>", path, "</code> <small>Missing: ", escapeHtml(file.fault), "</small></li>\n");
      continue;
    }
    append(html, "<li><a download=\"", escapeHtml(file.path.substr(file.path.rfind('/') + 1)),
           "\" href=\"data:application/octet-stream;base64,", toBase64(file.bytes), "\"><code>", path,
           "</code></a> <small>", sizeText(file.bytes.size()), "</small></li>\n");
  }
  append(html, "</ul>\n", R"(<p class="archive" hidden><button id="archive" type="button" data-name=")",
         escapeHtml(concat(id.owner, '-', id.name, ".zip")),
         "\">Download all</button><span>A zip file with these folders, so that imports are found.</span></p>\n");
  return concat(html, "<script>\n", storeAsset("archive.js"), "</script>\n");
}

std::string renderSources(const Unit& unit) {
  std::string html = "<h2>Source</h2>\n";
  for (const FileTree& file : unit.files) {
    if (!file.library.empty() || file.isData) continue;
    const std::string name = escapeHtml(shownPath(unit.sources.name(file.file)));
    append(html, R"(<section class="file" aria-label=")", name, "\"><h3>", name, "</h3>\n<pre tabindex=\"0\"><code>",
           renderSource(unit.sources, file.file), "</code></pre></section>\n");
  }
  return html;
}

}  // namespace

std::string renderPackage(const Listing& listing, const PackageModel& model, std::span<const OfferedFile> files,
                          std::span<const Listing> all, std::string_view editLink) {
  const Manifest& about = listing.about;
  std::string main = concat(R"(<h1><a class="owner" href="../../index.html?q=)", escapeUrl(listing.id.owner + '/'),
                            "\">", escapeHtml(listing.id.owner), "/</a>", escapeHtml(listing.id.name), "</h1>\n");
  if (!about.title.empty()) append(main, R"(<p class="lead title" dir="auto">)", escapeHtml(about.title), "</p>\n");
  if (!about.description.empty())
    append(main, R"(<p class="lead" dir="auto">)", escapeHtml(about.description), "</p>\n");
  append(main, renderTags(listing), renderImports(listing, all), renderTrial(listing, editLink), renderCards(model),
         renderFiles(listing.id, files), renderSources(model.unit()));
  return renderStorePage({listing.id.text() + " · Arche store", about.description, "../../", main});
}

}  // namespace arche
