// `archec check` as JavaScript sees it. web/package/library.ts declares this function.
#include <emscripten/bind.h>

#include <algorithm>

#include "engine/compile/declarations.h"
#include "engine/compile/unit.h"
#include "engine/compile/whole_model.h"
#include "wasm/library/requests.h"

namespace arche {
namespace {

using emscripten::val;

void writeSystems(JsonWriter& json, const Unit& unit) {
  json.key("systems").beginArray();
  for (const FileTree& file : unit.files) {
    for (const ComponentDecl& component : file.components) {
      if (component.kind != ComponentKind::System) continue;
      json.beginObject();
      json.key("name").value(component.name.text);
      json.key("title").value(component.title);
      writeSpan(json, unit.sources, component.name.span);
      json.endObject();
    }
  }
  json.endArray();
}

bool givesDuration(const FileTree& file) {
  return !file.simulations.empty() && findProperty(file.simulations[0].properties, "duration") != nullptr;
}

val check(const std::string& file, const val& read) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Instance checked = checkWholeModel(readModel(file, read));
    std::vector<Index> all(checked.hasErrors() ? 0 : checked.program().unsimulated.size());
    for (Index i = 0; i < all.size(); ++i) all[i] = i;
    writeDiagnostics(json, checked, all);
    writeExplanations(json, checked);
    writeSystems(json, checked.unit());
    json.key("hasDuration").value(std::ranges::any_of(checked.unit().files, givesDuration));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(compiler) { emscripten::function("check", check); }

}  // namespace arche
