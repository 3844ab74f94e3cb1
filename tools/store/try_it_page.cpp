// A package's Try it page, and the playground. Each is the ordinary page with a way back to the store, so a visitor
// runs just what a user would.
#include "engine/base/base64.h"
#include "engine/base/text.h"
#include "engine/program/stored_form.h"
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

// The address changes with the script, so that a browser's cache never pairs an old one with a new page.
std::string mujocoAddress() { return concat(kSharedMujoco, '?', escapeUrl(toBase64(checksumOf(mujocoScript())))); }

// From a file, a page's own folder does not count as 'self'.
void allowSiteScripts(std::string& page) { insertAfter(page, "script-src", " 'self' file:"); }

}  // namespace

std::string renderTryIt(const PackageName& id, PageContents contents, std::string_view editLink) {
  contents.setup.autoplay = true;
  const bool hasWorld = !contents.setup.world.empty();
  std::string page = renderPage(*contents.program, contents.setup,
                                hasWorld ? concat(R"(<script src="../../)", mujocoAddress(), R"("></script>)") : "");
  if (hasWorld) allowSiteScripts(page);
  const std::string name = escapeHtml(id.text());
  insertAfter(page, "<title>", name + " · ");
  insertAfter(page, "<body>",
              concat("\n<style>\n", storeAsset("try-it.css"), "</style>\n",
                     R"(<nav class="store-bar" aria-label="Store"><a href="../../index.html">Arche store</a>)",
                     R"(<span aria-hidden="true">›</span><a href=")", escapeUrl(id.name), kPageEnding,
                     R"(" title="About this package, and its files">)", name, "</a>", editLink, "</nav>"));
  return page;
}

std::string renderStorePlayground(bool hasMujoco) {
  std::string page = renderPlayground("null", false);
  insertAfter(page, "<body", R"( data-store="index.html")");
  if (!hasMujoco) return page;
  insertAfter(page, "<body", concat(R"( data-mujoco=")", mujocoAddress(), '"'));
  allowSiteScripts(page);
  return page;
}

std::string renderEditLink(const PackageName& id, const Model& model, const Selection& selection,
                           std::span<const MjcfFile> worlds) {
  const std::optional<std::string> fragment = linkFragment(writeProject(model, id.text(), selection, worlds));
  return fragment ? concat(R"(<a class="edit" href="../../)", kPlayground, '#', *fragment, R"(">Edit</a>)") : "";
}

}  // namespace arche
