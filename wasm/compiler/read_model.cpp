#include "wasm/compiler/read_model.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/compile/declarations.h"
#include "engine/compile/unit.h"
#include "engine/language/source_map.h"
#include "engine/program/saved_inputs.h"
#include "engine/program/stored_form.h"
#include "tools/host/page_contents.h"
#include "tools/host/page_template.h"
#include "tools/host/world.h"
#include "wasm/compiler/requests.h"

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

void writePlaces(JsonWriter& json, const Sources& sources, const ComponentPlaces& places) {
  const auto place = [&](const Span& span) { writePlace(json, sources, span); };
  const auto namedPlace = [&](const NamedPlace& named) {
    json.beginObject();
    json.key("name").value(named.name);
    writeSpan(json, sources, named.span);
    json.endObject();
  };
  json.beginObject();
  json.key("firstPart").value(places.firstPart);
  writeSpan(json, sources, places.span);
  json.key("parts").array(places.parts, namedPlace);
  json.key("ports").array(places.ports, namedPlace);
  json.key("states").array(places.states, place);
  json.key("transitions").array(places.transitions, place);
  json.key("outputs").array(places.outputs, [&](const OutputStatement& output) {
    json.beginObject();
    json.key("isLog").value(output.isLog);
    json.key("words").array(output.words);
    writeSpan(json, sources, output.span);
    json.endObject();
  });
  json.endObject();
}

}  // namespace

val ReadModel::read(const std::string& file, const val& reader) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    resolver_.reset();
    const Sources& sources = model_.emplace(file, readerOf(reader)).sources();
    json.key("sources").array(model().checked().files,
                              [&](const FileTree& tree) { json.value(sources.name(tree.file)); });
  });
}

val ReadModel::check(bool isForEditor) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Instance checked = checkWholeModel(model());
    std::vector<Index> all(checked.hasErrors() ? 0 : checked.program().unsimulated.size());
    std::iota(all.begin(), all.end(), 0);
    writeDiagnostics(json, checked, all, isForEditor ? &resolver() : nullptr);
    writeExplanations(json, checked);
    writeSystems(json, checked.unit());
    json.key("hasDuration").value(std::ranges::any_of(checked.unit().files, givesDuration));
  });
}

val ReadModel::build(const val& request, bool mapsSource) {
  return answer([&](JsonWriter& json, val& result) {
    const Selection selection = selectionIn(request);
    BuiltSystem built = buildWholeModel(model(), selection, plantIn(request));
    const Instance& instance = built.instance;
    writeDiagnostics(json, instance,
                     instance.hasErrors() ? std::vector<Index>() : instance.program().listedUnsimulated);
    if (instance.hasErrors()) return;
    forgetCases();
    cases_ = built.cases;
    plant_ = built.plant;
    json.key("needsWorld").value(built.mujoco != nullptr);
    json.key("cases").array(cases_, [&](const CheckedCase& each) {
      json.beginObject();
      json.key("plan").value(each.plan);
      json.key("id").value(each.id());
      json.key("title").value(each.decl->title);
      json.endObject();
    });
    if (mapsSource) {
      json.key("needsScripts").value(!instance.program().scripts.source.empty());
      json.key("sourceMap").array(mapSource(resolver(), instance), [&](const ComponentPlaces& places) {
        writePlaces(json, instance.sources(), places);
      });
    }
    PageContents page = pageContents(model(), selection, std::move(built), lengthIn(request));
    RunSpec& spec = page.setup.spec;
    spec.seed = seedIn(request, "seed", spec.seed);
    result.set("program", writeProgramText(*page.program));
    result.set("setup", writeSetup(*page.program, page.setup));
  });
}

val ReadModel::world(const val& reader) const {
  return answer([&](JsonWriter& /*json*/, val& result) {
    result.set("world", writeWorld(model().sources().name(0), plant_.value(), readerOf(reader)));
  });
}

val ReadModel::page(const val& request, const val& templates) const {
  return answer([&](JsonWriter& /*json*/, val& result) {
    const Selection selection = selectionIn(request);
    BuiltSystem built = buildWholeModel(model(), selection, plantIn(request));
    if (built.instance.hasErrors()) throw Refusal("the model has errors; mend them first");
    PageContents page = pageContents(model(), selection, std::move(built), lengthIn(request));
    const Program& program = *page.program;
    const SavedInputs given = readSavedInputs(program, Names(program), request["inputs"].as<std::string>());
    const RunSpec spec{.seed = seedIn(request, "seed", program.seed),
                       .end = page.setup.spec.end,
                       .inputs = given.inputs,
                       .chance = given.chance};
    setRun(page, spec, emscripten::vecFromJSArray<std::string>(request["watch"]));
    page.setup.world = request["world"].as<std::string>();
    const auto text = [&](const char* key) { return templates[key].as<std::string>(); };
    result.set("page", fillPage({text("page"), text("scriptHost"), text("mujoco")}, program, page.setup));
  });
}

}  // namespace arche
