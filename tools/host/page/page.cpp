// The build has already bundled all that is the same for every model. Writing a page only fills that template's
// markers, so it needs no JavaScript tools.
#include "tools/host/page/page.h"

#include "engine/base/json_writer.h"
#include "tools/host/page/embedded.h"

namespace arche {
namespace {

std::string_view templateNamed(std::string_view name) {
  const auto found = embeddedFile(name);
  if (!found) throw Refusal("this archec was built without its page; run `npm run build` without --native-only");
  return *found;
}

// A page that shows one model after another takes the engine out of the plain page's template, and the playground also
// fills that to export a run. See player/src/stage/carried.ts.
std::string plainTemplates() {
  JsonWriter json;
  json.beginObject();
  json.key("page").value(templateNamed("page.html"));
  json.key("scriptHost").value(templateNamed("script_host.html"));
  json.endObject();
  return json.take();
}

}  // namespace

std::string_view mujocoScript() { return templateNamed("mujoco.js"); }

std::string mujocoElement() { return concat("<script>", mujocoScript(), "</script>"); }

std::string renderPage(const Program& program, const PageSetup& setup) {
  return renderPage(program, setup, setup.world.empty() ? "" : mujocoElement());
}

std::string renderPage(const Program& program, const PageSetup& setup, std::string_view mujoco) {
  return fillPage({templateNamed("page.html"), templateNamed("script_host.html"), mujoco}, program, setup);
}

std::string renderSweepPage(std::string_view title, std::string data) {
  const Filling fillings[] = {{"<!--title-->", escapeHtml(title)}, {"<!--sweep-->", std::move(data)}};
  return fill(templateNamed("sweep.html"), fillings);
}

std::string renderPlayground(std::string project, bool hasMujoco) {
  const Filling fillings[] = {{"<!--project-->", std::move(project)},
                              {"<!--templates-->", plainTemplates()},
                              {"<!--hosts-->", hasMujoco ? mujocoElement() : ""}};
  return fill(templateNamed("playground.html"), fillings);
}

std::string renderServedPage(bool hasMujoco) {
  const Filling fillings[] = {{"<!--templates-->", plainTemplates()},
                              {"<!--hosts-->", hasMujoco ? mujocoElement() : ""}};
  return fill(templateNamed("served.html"), fillings);
}

}  // namespace arche
