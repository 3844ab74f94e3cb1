// The compiler as JavaScript sees it. web/package/library.ts declares these functions.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <exception>
#include <new>
#include <string>

#include "engine/base/json_writer.h"
#include "engine/compile/declarations.h"
#include "engine/compile/unit.h"
#include "engine/compile/whole_model.h"
#include "engine/program/program_json.h"
#include "engine/replay/page_setup.h"
#include "tools/host/flag_values.h"
#include "tools/host/unsimulated.h"

namespace arche {
namespace {

using emscripten::val;

Model readModel(const std::string& file, const val& read) {
  return {file, [&](const std::string& path) {
            const val found = read(path);
            if (found.isString()) throw Refusal(found.as<std::string>());
            return SourceFile{found["identity"].as<std::string>(), found["content"].as<std::string>()};
          }};
}

// Editors count columns in UTF-16 units, of which a character beyond U+FFFF takes two.
void writePosition(JsonWriter& json, const Sources& sources, Index file, Index offset) {
  Place place{0, 1, 1};
  if (file != kNone) {
    place = sources.place(file, offset);
    const std::string_view before = sources.text(file).substr(0, offset);
    const auto startsFourBytes = [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0; };
    place.column += static_cast<Index>(std::ranges::count_if(before.substr(before.rfind('\n') + 1), startsFourBytes));
  }
  json.beginObject();
  json.key("line").value(place.line);
  json.key("column").value(place.column);
  json.endObject();
}

void writeSpan(JsonWriter& json, const Sources& sources, const Span& span) {
  json.key("file").value(sources.name(span.file == kNone ? 0 : span.file));
  writePosition(json.key("start"), sources, span.file, span.begin);
  writePosition(json.key("end"), sources, span.file, span.end);
}

void writeDiagnostic(JsonWriter& json, const Sources& sources, std::string_view severity, const Span& span,
                     std::string_view message, std::string_view text) {
  json.beginObject();
  json.key("severity").value(severity);
  json.key("message").value(message);
  writeSpan(json, sources, span);
  json.key("text").value(text);
  json.endObject();
}

void writeDiagnostics(JsonWriter& json, const Instance& built, const std::vector<Index>& unsimulated) {
  const Sources& sources = built.sources();
  json.key("diagnostics").beginArray();
  for (const Diagnostic& diagnostic : built.diagnostics()) {
    writeDiagnostic(json, sources, diagnostic.severity == Severity::Error ? "error" : "warning", diagnostic.span,
                    diagnostic.message, renderDiagnostic(sources, diagnostic));
  }
  const Program& program = built.program();
  for (const Index index : unsimulated) {
    const Unsimulated& thing = program.unsimulated[index];
    const std::string message = "not simulated: " + thing.listing();
    std::string text;
    appendPrintable(text, unsimulatedLine(program, index));
    writeDiagnostic(json, sources, "note", sources.spanAt(program.places[thing.place]), message, text + '\n');
  }
  json.endArray();
}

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

// An exception would reach JavaScript without its text.
template <typename Write>
val answer(Write write) {
  val result = val::object();
  try {
    JsonWriter json;
    json.beginObject();
    write(json, result);
    json.endObject();
    result.set("report", json.take());
  } catch (const std::bad_alloc&) {
    result.set("refusal", "out of memory");
  } catch (const std::exception& error) {
    result.set("refusal", std::string(error.what()));
  }
  return result;
}

val check(const std::string& file, const val& read) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Instance checked = checkWholeModel(readModel(file, read));
    std::vector<Index> all(checked.hasErrors() ? 0 : checked.program().unsimulated.size());
    for (Index i = 0; i < all.size(); ++i) all[i] = i;
    writeDiagnostics(json, checked, all);
    writeSystems(json, checked.unit());
    json.key("hasDuration").value(std::ranges::any_of(checked.unit().files, givesDuration));
  });
}

Time readLength(const std::string& text) {
  try {
    return readRunTime(text);
  } catch (const Refusal& refusal) {
    throw Refusal(concat("`duration`: ", refusal.what()));
  }
}

val compile(const std::string& file, const val& read, const val& request) {
  return answer([&](JsonWriter& json, val& result) {
    const Model model = readModel(file, read);
    const Selection selection{request["system"].as<std::string>(), request["keyframe"].as<std::string>(),
                              emscripten::vecFromJSArray<std::string>(request["settings"]),
                              request["platform"].as<bool>() ? PlatformIs::On : PlatformIs::Off};
    const Instance built = buildWholeModel(model, selection).instance;
    writeDiagnostics(json, built, built.hasErrors() ? std::vector<Index>() : built.program().listedUnsimulated);
    if (built.hasErrors()) return;
    const Program& program = built.program();
    RunSpec spec = defaultSpec(program);
    if (const val seed = request["seed"]; !seed.isUndefined()) spec.seed = seed.as<std::uint64_t>();
    if (const val length = request["duration"]; length.isString()) spec.end = readLength(length.as<std::string>());
    result.set("program", writeProgram(program));
    result.set("setup", writeSetup(program, {spec}));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(compiler) {
  emscripten::function("check", check);
  emscripten::function("compile", compile);
}

}  // namespace arche
