// A place goes to JavaScript as an editor counts it.
#include "wasm/compiler/requests.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/compile/code/typescript/bodies.h"
#include "engine/language/fixes.h"
#include "engine/program/unsimulated.h"
#include "tools/host/flag_values.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

using emscripten::val;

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

struct ForEditor {
  std::vector<Fix> fixes;
  bool isOfPlatform = false;
};

void writeDiagnostic(JsonWriter& json, const Sources& sources, std::string_view severity, const Span& span,
                     std::string_view message, std::string_view text, const ForEditor& more = {}) {
  json.beginObject();
  json.key("severity").value(severity);
  json.key("message").value(message);
  writeSpan(json, sources, span);
  json.key("text").value(text);
  if (more.isOfPlatform) json.key("isOfPlatform").value(true);
  if (!more.fixes.empty()) {
    json.key("fixes").array(more.fixes, [&](const Fix& fix) {
      json.beginObject();
      json.key("title").value(fix.title);
      writeEdits(json.key("edits"), sources, fix.edits);
      json.endObject();
    });
  }
  json.endObject();
}

}  // namespace

FileReader readerOf(const val& read) {
  return [read](const std::string& path) {
    const val found = read(path);
    if (found.isString()) throw Refusal(found.as<std::string>());
    return SourceFile{found["identity"].as<std::string>(), found["content"].as<std::string>()};
  };
}

PlantIs plantIn(const val& request) { return request["mujoco"].isTrue() ? PlantIs::BuiltIn : PlantIs::Absent; }

Selection selectionIn(const val& request) {
  return {request["system"].as<std::string>(), request["keyframe"].as<std::string>(),
          emscripten::vecFromJSArray<std::string>(request["settings"]),
          request["platform"].as<bool>() ? PlatformIs::On : PlatformIs::Off,
          request["interpret"].as<bool>() ? Compilation::Never : Compilation::WhenHot};
}

std::optional<Time> lengthIn(const val& request) {
  const val length = request["duration"];
  if (!length.isString()) return std::nullopt;
  return naming("`duration`", [&] { return readRunTime(length.as<std::string>()); });
}

std::uint64_t seedIn(const val& request, const char* key, std::uint64_t otherwise) {
  const val seed = request[key];
  return seed.isUndefined() ? otherwise : seed.as<std::uint64_t>();
}

Index offsetOf(const Sources& sources, Index file, Index line, Index column) {
  const Span whole = sources.whole(file);
  if (line > sources.place(file, whole.end).line) return whole.end;
  std::string_view rest = sources.line(file, std::max<Index>(line, 1));
  for (Index at = 1; at < column && !rest.empty();) at += takeCharacter(rest).value_or(0) > 0xFFFF ? 2 : 1;
  return static_cast<Index>(rest.data() - sources.text(file).data());
}

void writePlace(JsonWriter& json, const Sources& sources, const Span& span) {
  json.beginObject();
  writeSpan(json, sources, span);
  json.endObject();
}

void writeEdits(JsonWriter& json, const Sources& sources, const std::vector<Edit>& edits) {
  json.array(edits, [&](const Edit& edit) {
    json.beginObject();
    writeSpan(json, sources, edit.span);
    json.key("text").value(edit.text);
    json.endObject();
  });
}

void writeSpan(JsonWriter& json, const Sources& sources, const Span& span) {
  json.key("file").value(sources.name(span.file == kNone ? 0 : span.file));
  writePosition(json.key("start"), sources, span.file, span.begin);
  writePosition(json.key("end"), sources, span.file, span.end);
}

void writeDiagnostics(JsonWriter& json, const Instance& built, const std::vector<Index>& unsimulated, Resolver* fixer) {
  const Sources& sources = built.sources();
  json.key("diagnostics").beginArray();
  std::vector<Diagnostic> all = built.diagnostics();
  if (fixer != nullptr) std::ranges::copy(fixer->model.checked().furtherDiagnostics, std::back_inserter(all));
  for (const Diagnostic& diagnostic : all) {
    writeDiagnostic(json, sources, diagnostic.severity == Severity::Error ? "error" : "warning", diagnostic.span,
                    diagnostic.message, renderDiagnostic(sources, diagnostic),
                    {fixer == nullptr ? std::vector<Fix>() : fixesFor(*fixer, diagnostic)});
  }
  const Program& program = built.program();
  for (const Index index : unsimulated) {
    const Unsimulated& thing = program.unsimulated[index];
    const std::string message = "not simulated: " + thing.listing();
    std::string text;
    appendPrintable(text, unsimulatedLine(program, index));
    writeDiagnostic(json, sources, "note", sources.spanAt(program.places[thing.place]), message, text + '\n',
                    {.isOfPlatform = fixer != nullptr && thing.isOfPlatform});
  }
  json.endArray();
}

void writeExplanations(JsonWriter& json, const Instance& built) {
  json.key("explanations").beginArray();
  for (const Diagnostic& note : typescript::explainBodies(built.unit()))
    writeDiagnostic(json, built.sources(), "note", note.span, note.message, renderDiagnostic(built.sources(), note));
  json.endArray();
}

}  // namespace arche
