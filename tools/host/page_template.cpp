#include "tools/host/page_template.h"

#include "engine/base/text.h"
#include "engine/program/stored_form.h"
#include "engine/replay/watch.h"
#include "tools/host/naming.h"

namespace arche {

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

void requirePlots(const Program& program, const PageSetup& setup) {
  const Names names(program);
  for (const std::string& name : setup.plots)
    naming("--watch", [&] { return Watch(program, name, names.probe(name)); });
}

std::string fillPage(const PageTemplates& templates, const Program& program, const PageSetup& setup) {
  requirePlots(program, setup);
  std::string hosts(program.scripts.source.empty() ? "" : templates.scriptHost);
  if (!setup.world.empty())
    append(hosts, R"(<script type="application/json" id="arche-world">)", setup.world, "</script>\n", templates.mujoco);
  const Filling fillings[] = {
      {"<!--title-->", escapeHtml(program.title.empty() ? program.system : program.title)},
      {"<!--program-->", writeProgramText(program)},
      {"<!--setup-->", writeSetup(program, setup)},
      {"<!--hosts-->", std::move(hosts)},
  };
  return fill(templates.page, fillings);
}

}  // namespace arche
