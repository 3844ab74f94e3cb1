// What the compiler's files of bindings share: reading a script's requests, and answering them.
#pragma once

#include <emscripten/val.h>

#include <exception>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/compile/plant/plant_choice.h"
#include "engine/language/edit.h"
#include "engine/language/resolver.h"

namespace arche {

// `read` is a `Reader` of web/package/model-files.ts.
FileReader readerOf(const emscripten::val& read);
// These four read a `Request` of web/package/request.ts.
Selection selectionIn(const emscripten::val& request);
PlantIs plantIn(const emscripten::val& request);
std::optional<Time> lengthIn(const emscripten::val& request);
std::uint64_t seedIn(const emscripten::val& request, const char* key, std::uint64_t otherwise);
// The way back from `writeSpan`. A place past the end of its line or its file is taken to be at that end.
Index offsetOf(const Sources& sources, Index file, Index line, Index column);
// `unsimulated` are rows of the Program's table, which become notes. With a `fixer` they are for an editor: each has
// its fixes, and those that a syntax error holds back are listed too.
void writeDiagnostics(JsonWriter& json, const Instance& built, const std::vector<Index>& unsimulated,
                      Resolver* fixer = nullptr);
// Why each TypeScript body that runs in QuickJS does.
void writeExplanations(JsonWriter& json, const Instance& built);
void writeSpan(JsonWriter& json, const Sources& sources, const Span& span);
// The same, as an object of its own.
void writePlace(JsonWriter& json, const Sources& sources, const Span& span);
void writeEdits(JsonWriter& json, const Sources& sources, const std::vector<Edit>& edits);

// An exception would reach JavaScript without its text.
template <typename Write>
emscripten::val answer(Write write) {
  emscripten::val result = emscripten::val::object();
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

}  // namespace arche
