// A package's Try it page, and the playground. Each is the ordinary page with a way back to the store, so a visitor
// runs just what a user would.
#include "engine/base/text.h"
#include "tools/host/project.h"
#include "tools/store/html.h"
#include "tools/store/pages.h"
#include "tools/store/site_folder.h"

namespace arche {
namespace {

// The first of each tag is the template's own, as a model's text is escaped.
void insertAfter(std::string& page, std::string_view tag, std::string_view html) {
  const std::size_t at = page.find(tag);
  if (at == std::string::npos) throw Refusal(concat("the page's template has no ", tag, "; build again"));
  page.insert(at + tag.size(), html);
}

}  // namespace

std::string renderTryIt(const PackageName& id, PageContents contents, std::string_view editLink) {
  contents.setup.autoplay = true;
  std::string page = renderPage(*contents.program, contents.setup);
  const std::string name = escapeHtml(id.text());
  insertAfter(page, "<title>", name + " · ");
  insertAfter(page, "<body>",
              concat("\n<style>\n", storeAsset("try-it.css"), "</style>\n",
                     R"(<nav class="store-bar" aria-label="Store"><a href="../../index.html">Arche store</a>)",
                     R"(<span aria-hidden="true">›</span><a href=")", escapeUrl(id.name), kPageEnding,
                     R"(" title="About this package, and its files">)", name, "</a>", editLink, "</nav>"));
  return page;
}

std::string renderStorePlayground() {
  std::string page = renderPlayground("null");
  insertAfter(page, "<body", R"( data-store="index.html")");
  return page;
}

std::string renderEditLink(const PackageName& id, const Model& model, const Selection& selection) {
  const std::optional<std::string> fragment = linkFragment(writeProject(model, id.text(), selection));
  return fragment ? concat(R"(<a class="edit" href="../../)", kPlayground, '#', *fragment, R"(">Edit</a>)") : "";
}

}  // namespace arche
