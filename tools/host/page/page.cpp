// The build has already bundled all that is the same for every model. Writing a page only fills that template's
// markers, so it needs no JavaScript tools.
#include "tools/host/page/page.h"

#include <span>
#include <utility>

#include "engine/base/text.h"
#include "engine/program/stored_form.h"
#include "engine/replay/watch.h"
#include "tools/host/naming.h"
#include "tools/host/page/embedded.h"

namespace arche {
namespace {

// A marker in the template, and what takes its place.
using Filling = std::pair<std::string_view, std::string>;

// The fillings are in the template's order. Only the template is searched, so a model's text is never taken for a
// marker.
std::string fill(std::string_view pageTemplate, std::span<const Filling> fillings) {
  std::string page;
  for (const auto& [marker, text] : fillings) {
    const std::size_t at = pageTemplate.find(marker);
    if (at == std::string_view::npos) throw Refusal(concat("the page's template has no ", marker, "; build again"));
    append(page, pageTemplate.substr(0, at), text);
    pageTemplate.remove_prefix(at + marker.size());
  }
  return page.append(pageTemplate);
}

std::string_view templateNamed(std::string_view name) {
  const auto found = embeddedFile(name);
  if (!found) throw Refusal("this archec was built without its page; run `npm run build` without --native-only");
  return *found;
}

}  // namespace

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("&<>\"'").find(character) == std::string_view::npos) {
      escaped += character;
    } else {
      append(escaped, "&#", static_cast<int>(character), ';');
    }
  }
  return escaped;
}

std::string renderPage(const Program& program, const PageSetup& setup) {
  const Names names(program);
  for (const std::string& name : setup.plots)
    naming("--watch", [&] { return Watch(program, name, names.probe(name)); });
  const std::string_view pageTemplate = templateNamed("page.html");
  const Filling fillings[] = {
      {"<!--title-->", escapeHtml(program.title.empty() ? program.system : program.title)},
      {"<!--program-->", writeProgramText(program)},
      {"<!--setup-->", writeSetup(program, setup)},
      {"<!--scriptHost-->", program.scripts.source.empty() ? "" : std::string(*embeddedFile("script_host.html"))},
  };
  return fill(pageTemplate, fillings);
}

std::string renderSweepPage(std::string_view title, std::string data) {
  const Filling fillings[] = {{"<!--title-->", escapeHtml(title)}, {"<!--sweep-->", std::move(data)}};
  return fill(templateNamed("sweep.html"), fillings);
}

}  // namespace arche
